import java.util.Arrays;
import smile.clustering.KMeans;

public class AdjacentFloats {
  public static void main(String[] arguments) {
    double[][] rows = {{0}, {1.7e9}, {Math.nextUp(1.7e9)}};
    var centers = Arrays.stream(KMeans.fit(rows, 2, 100).centers()).mapToDouble(x -> x[0]);
    System.out.println(Arrays.toString(centers.sorted().toArray()));
  }
}
