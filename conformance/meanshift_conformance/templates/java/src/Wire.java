import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** meanshift-spec's protocol, for any adapter in Java. It validates nothing. */
final class Wire {
  /** Throw this for a request that the library has no way to take. */
  static final class Unsupported extends RuntimeException {
    Unsupported(String why) {
      super(why);
    }
  }

  interface Run {
    Map<String, ?> answer(String operation, JsonObject input) throws Exception;
  }

  private static final JsonSerializer<Number> FLOATS =
      (x, type, context) ->
          Double.isFinite(x.doubleValue())
              ? new JsonPrimitive(x.doubleValue())
              : new JsonPrimitive(x.toString());
  private static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(double.class, FLOATS)
          .registerTypeAdapter(Double.class, FLOATS)
          .registerTypeAdapter(float.class, FLOATS)
          .registerTypeAdapter(Float.class, FLOATS)
          .create();

  static double[][] table(JsonObject input, String key) {
    return input.getAsJsonArray(key).asList().stream()
        .map(row -> row.getAsJsonArray().asList().stream().mapToDouble(x -> x.getAsDouble()))
        .map(row -> row.toArray())
        .toArray(double[][]::new);
  }

  /** One number that the library needs. A request without it is unsupported. */
  static double number(JsonObject input, String key) {
    return required(input, key).getAsDouble();
  }

  static int integer(JsonObject input, String key) {
    return required(input, key).getAsInt();
  }

  private static JsonElement required(JsonObject input, String key) {
    if (!input.has(key) || !input.get(key).isJsonPrimitive()) {
      throw new Unsupported("it needs one number as " + key);
    }
    return input.get(key);
  }

  /**
   * Answers requests until standard input ends. `isRefusal` tells what the library throws on
   * purpose from a crash.
   */
  static void serve(Map<String, ?> hello, Run run, Predicate<Throwable> isRefusal)
      throws IOException {
    var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var replies = new FileOutputStream(FileDescriptor.out);
    // Standard output is for replies alone, so what the library prints goes to standard error.
    System.setOut(System.err);
    for (String line; (line = lines.readLine()) != null; ) {
      JsonObject request = GSON.fromJson(line, JsonObject.class);
      String operation = request.get("op").getAsString();
      Map<String, Object> reply = new HashMap<>(Map.of("id", request.get("id")));
      try {
        if (operation.equals("hello")) {
          reply.putAll(Map.of("protocol", 1, "spec", "1.2"));
          reply.putAll(hello);
        } else {
          reply.put("output", run.answer(operation, request.getAsJsonObject("input")));
        }
      } catch (Unsupported error) {
        reply.putAll(Map.of("error", "unsupported", "message", error.getMessage()));
      } catch (Exception | AssertionError | StackOverflowError error) {
        reply.put("error", isRefusal.test(error) ? "refused" : "internal");
        reply.put("message", error.toString());
      }
      replies.write((GSON.toJson(reply) + "\n").getBytes(StandardCharsets.UTF_8));
    }
  }
}
