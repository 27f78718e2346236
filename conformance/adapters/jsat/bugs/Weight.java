import java.util.Arrays;
import java.util.stream.DoubleStream;
import jsat.SimpleDataSet;
import jsat.classifiers.DataPoint;
import jsat.clustering.MeanShift;
import jsat.distributions.empirical.kernelfunc.GaussKF;
import jsat.distributions.multivariate.MetricKDE;
import jsat.linear.DenseVector;
import jsat.linear.distancemetrics.EuclideanDistance;

public class Weight {
  public static void main(String[] arguments) {
    var values = DoubleStream.of(0, 1);
    var rows = values.mapToObj(x -> new DataPoint(DenseVector.toDenseVec(x))).toList();
    var density = new MetricKDE(GaussKF.getInstance(), new EuclideanDistance());
    density.setDefaultK(1); // the bandwidth is then the distance to the other row
    int[] labels = new MeanShift(density).cluster(new SimpleDataSet(rows), (int[]) null);
    System.out.println("h = " + density.getBandwith() + ", labels " + Arrays.toString(labels));
  }
}
