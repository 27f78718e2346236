import java.io.StringReader;
import weka.clusterers.SimpleKMeans;
import weka.core.Instances;

public class FarRow {
  static Instances table(String rows) throws Exception {
    return new Instances(new StringReader("@relation r\n@attribute x numeric\n@data\n" + rows));
  }

  public static void main(String[] arguments) throws Exception {
    var model = new SimpleKMeans();
    model.buildClusterer(table("0\n1\n10\n11"));
    for (var row : table("-1000000")) {
      var center = model.getClusterCentroids().get(model.clusterInstance(row));
      System.out.println(row + " goes to the centre " + center);
    }
  }
}
