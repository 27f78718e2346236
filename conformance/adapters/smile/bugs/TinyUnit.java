import java.util.Arrays;
import smile.clustering.KMeans;

public class TinyUnit {
  public static void main(String[] arguments) {
    double[][] rows = {{1e-11}, {5e-11}};
    int[] labels = KMeans.fit(rows, 2, 100).group();
    System.out.println("Clusters with rows: " + Arrays.stream(labels).distinct().count());
  }
}
