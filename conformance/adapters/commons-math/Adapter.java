import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.exception.MathIllegalArgumentException;
import org.apache.commons.math3.ml.clustering.Clusterable;
import org.apache.commons.math3.ml.clustering.KMeansPlusPlusClusterer;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.random.JDKRandomGenerator;

/** Answers meanshift-spec's protocol with Commons Math's KMeansPlusPlusClusterer. */
public class Adapter {
  record Row(int index, double[] getPoint) implements Clusterable {}

  static Map<String, ?> fit(String operation, JsonObject input) {
    if (!input.has("n_clusters")) {
      throw new Wire.Unsupported("it has no default number of clusters");
    }
    var random = new JDKRandomGenerator();
    if (input.has("random_state")) {
      random.setSeed(input.get("random_state").getAsLong());
    }
    // The constructor that takes a generator needs a limit. This is the default of KM-PARAMS.
    int limit = input.has("max_iter") ? input.get("max_iter").getAsInt() : 300;
    int k = input.get("n_clusters").getAsInt();
    double[][] table = Wire.table(input, "X");
    List<Row> rows = IntStream.range(0, table.length).mapToObj(i -> new Row(i, table[i])).toList();
    var clusters =
        new KMeansPlusPlusClusterer<Row>(k, limit, new EuclideanDistance(), random).cluster(rows);

    int[] labels = new int[table.length];
    for (int label = 0; label < clusters.size(); label++) {
      for (Row row : clusters.get(label).getPoints()) {
        labels[row.index] = label;
      }
    }
    var centers = clusters.stream().map(cluster -> cluster.getCenter().getPoint()).toList();
    return Map.of("centers", centers, "labels", labels);
  }

  public static void main(String[] arguments) throws IOException {
    var operations = Map.of("kmeans", List.of("n_clusters", "max_iter", "random_state"));
    var hello = Map.of("name", "Commons Math", "version", "3.6.1", "operations", operations);
    Wire.serve(hello, Adapter::fit, error -> error instanceof MathIllegalArgumentException);
  }
}
