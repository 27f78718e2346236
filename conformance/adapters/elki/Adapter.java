import com.google.gson.JsonObject;
import elki.clustering.NaiveMeanShiftClustering;
import elki.data.DoubleVector;
import elki.data.type.NoSupportedDataTypeException;
import elki.data.type.TypeUtil;
import elki.database.StaticArrayDatabase;
import elki.database.ids.DBIDRange;
import elki.database.relation.Relation;
import elki.datasource.ArrayAdapterDatabaseConnection;
import elki.distance.minkowski.EuclideanDistance;
import elki.math.statistics.kernelfunctions.EpanechnikovKernelDensityFunction;
import elki.math.statistics.kernelfunctions.GaussianKernelDensityFunction;
import elki.math.statistics.kernelfunctions.KernelDensityFunction;
import elki.math.statistics.kernelfunctions.UniformKernelDensityFunction;
import elki.utilities.exceptions.AbortException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Answers meanshift-spec's protocol with ELKI's NaiveMeanShiftClustering. */
public class Adapter {
  // ELKI names a kernel for the weights of a move, and the specification for the density.
  static final Map<String, KernelDensityFunction> KERNELS =
      Map.of(
          "uniform", UniformKernelDensityFunction.KERNEL,
          "epanechnikov", UniformKernelDensityFunction.KERNEL,
          "biweight", EpanechnikovKernelDensityFunction.KERNEL,
          "gaussian", GaussianKernelDensityFunction.KERNEL);

  static Map<String, ?> fit(String operation, JsonObject input) {
    if (!input.has("bandwidth") || input.get("bandwidth").isJsonArray()) {
      throw new Wire.Unsupported("it needs one bandwidth for all columns");
    }
    String unnamed = operation.equals("mean_shift") ? "uniform" : "gaussian";
    var kernel = KERNELS.get(input.has("kernel") ? input.get("kernel").getAsString() : unnamed);
    if (kernel == null) {
      throw new Wire.Unsupported("it takes a kernel as an object, not by name");
    }
    double[][] rows = Wire.table(input, "X");
    var database = new StaticArrayDatabase(new ArrayAdapterDatabaseConnection(rows));
    database.initialize();
    Relation<DoubleVector> relation;
    try {
      relation = database.getRelation(TypeUtil.NUMBER_VECTOR_FIELD);
    } catch (NoSupportedDataTypeException error) { // its way of refusing a table with no rows
      throw new AbortException(error.getMessage());
    }
    double bandwidth = input.get("bandwidth").getAsDouble();
    var found =
        new NaiveMeanShiftClustering<DoubleVector>(EuclideanDistance.STATIC, kernel, bandwidth)
            .run(relation);

    List<double[]> centers = new ArrayList<>();
    int[] labels = new int[rows.length];
    Arrays.fill(labels, -1);
    for (var cluster : found.getToplevelClusters()) {
      if (!cluster.isNoise()) {
        for (var row = cluster.getIDs().iter(); row.valid(); row.advance()) {
          labels[((DBIDRange) relation.getDBIDs()).getOffset(row)] = centers.size();
        }
        centers.add(cluster.getModel().getMean());
      }
    }
    return Map.of("centers", centers, "labels", labels);
  }

  public static void main(String[] arguments) throws IOException {
    var operations =
        Map.of(
            "mean_shift", List.of("bandwidth"),
            "kernel_mean_shift", List.of("bandwidth", "kernel"));
    var hello =
        Map.of("name", "ELKI", "version", "0.8.0", "operations", new TreeMap<>(operations));
    Wire.serve(hello, Adapter::fit, error -> error instanceof AbortException);
  }
}
