import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import smile.clustering.Clustering;
import smile.clustering.KMeans;
import smile.math.MathEx;

/** Answers meanshift-spec's protocol with Smile's KMeans.fit. */
public class Adapter {
  static final Map<String, String> PROPERTIES =
      Map.of(
          "n_clusters", "smile.clustering.k",
          "max_iter", "smile.clustering.iterations",
          "tol", "smile.clustering.tolerance");

  static Map<String, ?> fit(String operation, JsonObject input) {
    // Options that are read from properties take Smile's own defaults.
    var given = new Properties();
    PROPERTIES.forEach(
        (key, property) -> {
          if (input.has(key)) {
            given.setProperty(property, input.get(key).getAsString());
          }
        });
    if (input.has("random_state")) {
      MathEx.setSeed(input.get("random_state").getAsLong());
    }
    double[][] rows = Wire.table(input, "X");
    var model = KMeans.fit(rows, Clustering.Options.of(given));

    Map<String, Object> output = new HashMap<>();
    output.put("centers", model.centers());
    output.put("labels", model.group());
    output.put("inertia", model.distortion() * rows.length); // it gives the mean
    if (input.has("predict")) {
      double[][] others = Wire.table(input, "predict");
      if (others.length == 0) {
        throw new Wire.Unsupported("it predicts one row at a time");
      }
      output.put("predicted", Arrays.stream(others).map(model::predict).toList());
    }
    return output;
  }

  public static void main(String[] arguments) throws IOException {
    MathEx.setSeed(1); // so that fits with no seed are the same in every run
    var keys = List.of("n_clusters", "max_iter", "tol", "random_state", "predict");
    var hello = Map.of("name", "Smile", "version", "6.3.0", "operations", Map.of("kmeans", keys));
    Wire.serve(hello, Adapter::fit, error -> error instanceof IllegalArgumentException);
  }
}
