import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jsat.SimpleDataSet;
import jsat.classifiers.DataPoint;
import jsat.clustering.MeanShift;
import jsat.distributions.empirical.kernelfunc.GaussKF;
import jsat.distributions.multivariate.MetricKDE;
import jsat.linear.DenseVector;
import jsat.linear.Vec;
import jsat.linear.distancemetrics.EuclideanDistance;

/** Answers meanshift-spec's protocol with JSAT's MeanShift, which gives only labels. */
public class Adapter {
  /** MeanShift has its density estimate a bandwidth. This is its default density, given one. */
  static MetricKDE densityWith(double given) {
    return new MetricKDE(GaussKF.getInstance(), new EuclideanDistance()) {
      @Override
      public <V extends Vec> boolean setUsingData(List<V> rows) {
        return setUsingData(rows, given);
      }
    };
  }

  static Map<String, ?> fit(String operation, JsonObject input) {
    var model =
        input.has("bandwidth")
            ? new MeanShift(densityWith(Wire.number(input, "bandwidth")))
            : new MeanShift();
    if (input.has("max_iter")) {
      model.setMaxIterations(Wire.integer(input, "max_iter"));
    }
    var rows = Arrays.stream(Wire.table(input, "X")).map(DenseVector::new).map(DataPoint::new);
    return Map.of("labels", model.cluster(new SimpleDataSet(rows.toList()), (int[]) null));
  }

  public static void main(String[] arguments) throws IOException {
    var operations = Map.of("kernel_mean_shift", List.of("bandwidth", "max_iter"));
    var hello = Map.of("name", "JSAT", "version", "0.0.9", "operations", operations);
    // It refuses an empty table with a plain RuntimeException.
    var refusals = List.of(ArithmeticException.class, RuntimeException.class);
    Wire.serve(hello, Adapter::fit, error -> refusals.contains(error.getClass()));
  }
}
