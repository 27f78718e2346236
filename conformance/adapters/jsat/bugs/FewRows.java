import java.util.Arrays;
import java.util.stream.DoubleStream;
import jsat.SimpleDataSet;
import jsat.classifiers.DataPoint;
import jsat.clustering.MeanShift;
import jsat.linear.DenseVector;

public class FewRows {
  public static void main(String[] arguments) {
    var values = DoubleStream.of(0, 1, 3);
    var rows = values.mapToObj(x -> new DataPoint(DenseVector.toDenseVec(x))).toList();
    int[] labels = new MeanShift().cluster(new SimpleDataSet(rows), (int[]) null);
    System.out.println(Arrays.toString(labels));
  }
}
