import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;

public class Adapter {
  static Map<String, ?> fit(String operation, JsonObject input) {
    double[][] rows = Wire.table(input, "X");
    var found =
        switch (operation) {
          case "kmeans" -> StandIn.kmeans(rows, Wire.integer(input, "n_clusters"));
          case "mean_shift" -> StandIn.meanShift(rows, Wire.number(input, "bandwidth"));
          case "kernel_mean_shift" -> StandIn.kernelMeanShift(rows, Wire.number(input, "bandwidth"));
          case "crash" -> List.<StandIn.Found>of().remove(0); // UnsupportedOperationException
          default -> {
            System.out.println("noise");
            yield new StandIn.Found(List.of(rows), new int[] {0});
          }
        };
    return Map.of("centers", found.centers(), "labels", found.labels());
  }

  public static void main(String[] arguments) throws Exception {
    var h = List.of("bandwidth");
    var operations = Map.of("kmeans", List.of("n_clusters"), "mean_shift", h, "kernel_mean_shift", h);
    var hello = Map.of("name", "trial", "version", "0", "operations", operations);
    Wire.serve(hello, Adapter::fit, error -> error instanceof IllegalArgumentException);
  }
}
