import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import jsat.SimpleDataSet;
import jsat.classifiers.DataPoint;
import jsat.clustering.MeanShift;
import jsat.linear.DenseVector;

public class NoiseFirst {
  public static void main(String[] arguments) {
    var values = DoubleStream.of(100, 0, 0.1, 0.3);
    var rows = values.mapToObj(x -> new DataPoint(DenseVector.toDenseVec(x))).toList();
    var model = new MeanShift();
    model.setScaleBandwidthFactor(0.01); // so that 100 has no neighbour
    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(() -> {
      System.out.println("Still running after three seconds");
      System.exit(0);
    });
    System.out.println(Arrays.toString(model.cluster(new SimpleDataSet(rows), (int[]) null)));
  }
}
