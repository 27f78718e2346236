import java.util.Arrays;
import smile.clustering.KMeans;

public class EmptyCluster {
  public static void main(String[] arguments) {
    double[][] rows = {{1}, {1}, {5}, {5}};
    var centers = Arrays.stream(KMeans.fit(rows, 3, 100).centers()).mapToDouble(x -> x[0]);
    System.out.println(Arrays.toString(centers.sorted().toArray()));
  }
}
