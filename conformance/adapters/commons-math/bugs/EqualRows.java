import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.math3.ml.clustering.DoublePoint;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;

public class EqualRows {
  public static void main(String[] arguments) {
    var row = new DoublePoint(new double[] {1});
    var distances = new AtomicLong();
    // A limit of -1 is the default, and means none.
    new KMeansPlusPlusClusterer<DoublePoint>(2, -1, (a, b) -> {
      if (distances.incrementAndGet() == 10_000_000) {
        System.out.println("Three rows, and still running after ten million distances");
        System.exit(0);
      }
      return Math.abs(a[0] - b[0]);
    }).cluster(List.of(row, row, row));
  }
}
