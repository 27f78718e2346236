import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import jsat.SimpleDataSet;
import jsat.classifiers.DataPoint;
import jsat.clustering.MeanShift;
import jsat.linear.DenseVector;

public class EqualRows {
  public static void main(String[] arguments) {
    var values = DoubleStream.of(0, 1, 2, 3, 100, 100, 100, 100);
    var rows = values.mapToObj(x -> new DataPoint(DenseVector.toDenseVec(x))).toList();
    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(() -> {
      System.out.println("Still running after three seconds");
      System.exit(0);
    });
    int[] labels = new MeanShift().cluster(new SimpleDataSet(rows), (int[]) null);
    System.out.println(Arrays.toString(labels));
  }
}
