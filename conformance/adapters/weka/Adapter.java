import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weka.clusterers.SimpleKMeans;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.EuclideanDistance;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Answers meanshift-spec's protocol with Weka's SimpleKMeans. Its distance rescales each column,
 * unless the argument `dontNormalize` is given.
 */
public class Adapter {
  static Instances instances(double[][] rows) {
    if (Arrays.stream(rows).flatMapToDouble(Arrays::stream).anyMatch(Double::isNaN)) {
      throw new Wire.Unsupported("NaN marks a missing value");
    }
    var columns = new ArrayList<Attribute>();
    for (int j = 0; rows.length > 0 && j < rows[0].length; j++) {
      columns.add(new Attribute("x" + j));
    }
    var table = new Instances("X", columns, rows.length);
    for (double[] row : rows) {
      table.add(new DenseInstance(1, row));
    }
    return table;
  }

  static Map<String, ?> fit(JsonObject input, boolean dontNormalize) throws Exception {
    var model = new SimpleKMeans();
    model.setPreserveInstancesOrder(true); // or it keeps no labels
    ((EuclideanDistance) model.getDistanceFunction()).setDontNormalize(dontNormalize);
    if (input.has("n_clusters")) {
      model.setNumClusters(Wire.integer(input, "n_clusters"));
    }
    if (input.has("max_iter")) {
      model.setMaxIterations(Wire.integer(input, "max_iter"));
    }
    if (input.has("random_state")) {
      if (Wire.number(input, "random_state") > Integer.MAX_VALUE) {
        throw new Wire.Unsupported("a seed has 31 bits");
      }
      model.setSeed(Wire.integer(input, "random_state"));
    }
    model.buildClusterer(instances(Wire.table(input, "X")));

    var centers = model.getClusterCentroids().stream().map(Instance::toDoubleArray).toList();
    Map<String, Object> output = new HashMap<>();
    output.put("centers", centers);
    output.put("labels", model.getAssignments());
    output.put("inertia", model.getSquaredError());
    if (input.has("predict")) {
      var rows = instances(Wire.table(input, "predict"));
      if (rows.isEmpty()) {
        throw new Wire.Unsupported("it predicts one row at a time");
      }
      var predicted = new ArrayList<Integer>();
      for (Instance row : rows) {
        predicted.add(model.clusterInstance(row));
      }
      output.put("predicted", predicted);
    }
    return output;
  }

  /** It refuses with checked exceptions, and a row of the wrong length as an illegal argument. */
  static boolean isRefusal(Throwable error) {
    return error instanceof IllegalArgumentException
        || error instanceof Exception && !(error instanceof RuntimeException);
  }

  public static void main(String[] arguments) throws IOException {
    boolean dontNormalize = List.of(arguments).contains("dontNormalize");
    var operations = Map.of("kmeans", List.of("n_clusters", "max_iter", "random_state", "predict"));
    var hello = Map.of("name", "Weka", "version", "3.8.7", "operations", operations);
    Wire.serve(hello, (operation, input) -> fit(input, dontNormalize), Adapter::isRefusal);
  }
}
