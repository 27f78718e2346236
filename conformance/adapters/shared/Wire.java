import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** The protocol (docs/reference/protocol.md), for the adapters in Java. It validates nothing. */
final class Wire {
  private static final JsonSerializer<Double> FLOATS =
      (x, type, context) ->
          Double.isFinite(x) ? new JsonPrimitive(x) : new JsonPrimitive(x.toString());
  private static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(double.class, FLOATS)
          .registerTypeAdapter(Double.class, FLOATS)
          .create();

  static double[][] table(JsonObject input, String key) {
    return input.getAsJsonArray(key).asList().stream()
        .map(row -> row.getAsJsonArray().asList().stream().mapToDouble(x -> x.getAsDouble()))
        .map(row -> row.toArray())
        .toArray(double[][]::new);
  }

  /** `run` takes an operation and its input. A `refusal` is the library's way of refusing. */
  static void serve(
      Map<String, ?> hello,
      BiFunction<String, JsonObject, Map<String, ?>> run,
      Class<? extends Exception> refusal)
      throws IOException {
    var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      JsonObject request = GSON.fromJson(line, JsonObject.class);
      String operation = request.get("op").getAsString();
      Map<String, Object> reply = new HashMap<>(Map.of("id", request.get("id")));
      try {
        if (operation.equals("hello")) {
          reply.putAll(hello);
          reply.putAll(Map.of("protocol", 1, "spec", "1.1"));
        } else {
          reply.put("output", run.apply(operation, request.getAsJsonObject("input")));
        }
      } catch (UnsupportedOperationException error) {
        reply.putAll(Map.of("error", "unsupported", "message", "" + error.getMessage()));
      } catch (RuntimeException error) {
        reply.put("error", refusal.isInstance(error) ? "refused" : "internal");
        reply.put("message", error.toString());
      }
      System.out.println(GSON.toJson(reply));
    }
  }
}
