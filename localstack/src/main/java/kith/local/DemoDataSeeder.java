package kith.local;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import kith.config.Application;
import kith.importexport.DatasetRegistry;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.importexport.Dataset;
import kith.platform.importexport.ImportBatch;
import kith.platform.importexport.ImportReport;
import kith.platform.json.Json;
import tools.jackson.databind.JsonNode;

/** Seeds a small synthetic dataset through the importers, so seeding is idempotent. */
public final class DemoDataSeeder {
    private static final String PASSWORD = "kith-demo-2027";

    /** Records the progress of seeding. It is an item, not a file, so it is lost only together with the data. */
    private static final Key MARKER_KEY = Table.IDEMPOTENCY_KEYS.buildKey("local-demo");

    private static final Attribute<Boolean> COMPLETE = Attribute.ofFlag("complete");

    private static final String ALREADY_SEEDED_MESSAGE =
            "The demo data already exists, including your changes. Its initial login is mei with the password "
                    + PASSWORD;

    private static final List<String> USERS = List.of(
            "mei|Mei 梅|Grows tomatoes on a balcony",
            "omar|Omar|Repairs bicycles",
            "lucia|Lucía|Bakes on Sundays",
            "小林|小林|喜欢爬山和猫",
            "tomas|Tomáš|Collects old maps",
            "ayo|Ayo|Plays the bass",
            "ingrid|Ingrid|Swims all winter",
            "ravi|Ravi|Builds kites",
            "阿芳|阿芳|开了一家小茶馆",
            "noor|Noor|Reads on trams");
    private static final String FRIENDSHIPS =
            "mei omar,mei lucia,mei 小林,omar lucia,omar tomas,lucia tomas,小林 阿芳,小林 tomas,tomas ayo,ayo ingrid,ayo ravi,阿芳 ravi,ingrid noor";
    private static final String FOLLOWS = "mei ayo,omar ayo,noor mei,ravi mei,阿芳 mei";
    private static final List<String> POSTS = List.of(
            "mei|First harvest|Eleven tomatoes, and the cat only got one.",
            "小林|周末|我爱北京的秋天，周末去香山看红叶。",
            "lucia|Café bread|Sourdough with coffee in the crust. Better than it sounds.",
            "阿芳|新茶到了|我的猫又睡在茶叶箱上了。",
            "omar|Free inner tubes|Patched and ready, outside the workshop.");

    private DemoDataSeeder() {}

    /** Returns a message with the demo credentials, or with the reason why seeding was skipped. */
    @CanIgnoreReturnValue
    public static String seedDemoData(Application application) {
        Optional<Item> marker = application.getPlatform().store().getItem(MARKER_KEY);
        if (marker.isPresent() && COMPLETE.readValue(marker.get())) {
            return ALREADY_SEEDED_MESSAGE;
        }
        var datasets = new DatasetRegistry(application.createFeatures());
        List<JsonNode> userRows = parseRows(
                USERS,
                "\\|",
                row -> Map.of(
                        "externalId",
                        "demo " + row[0],
                        "username",
                        row[0],
                        "nickname",
                        row[1],
                        "bio",
                        row[2],
                        "password",
                        PASSWORD));
        ImportReport dryRunReport = importRows(datasets.getDataset("users"), userRows, true);
        if (marker.isEmpty() && dryRunReport.existing > 0) {
            // Demo users without a marker come from an earlier version or from an imported export.
            writeMarker(application, true);
            return ALREADY_SEEDED_MESSAGE;
        }
        if (!dryRunReport.rejectedRows.isEmpty()) {
            return "The demo data was not added: one of its usernames is in use. Select an empty data directory with --data.";
        }
        writeMarker(application, false);
        importRows(datasets.getDataset("users"), userRows, false);
        Map.of("friendships", FRIENDSHIPS, "follows", FOLLOWS)
                .forEach((name, pairs) -> importRows(
                        datasets.getDataset(name),
                        parseRows(
                                Splitter.on(',').splitToList(pairs),
                                " ",
                                row -> Map.of("from", "demo " + row[0], "to", "demo " + row[1])),
                        false));
        importRows(
                datasets.getDataset("posts"),
                parseRows(
                        POSTS,
                        "\\|",
                        row -> Map.of(
                                "author",
                                "demo " + row[0],
                                "title",
                                row[1],
                                "content",
                                row[2],
                                "createdAt",
                                "2027-01-01T09:00:00Z")),
                false);
        writeMarker(application, true);
        return "Log in as mei with the password " + PASSWORD;
    }

    @CanIgnoreReturnValue
    private static ImportReport importRows(Dataset dataset, List<JsonNode> rows, boolean dryRun) {
        return dataset.importer().apply(new ImportBatch(rows, false, false, dryRun));
    }

    private static void writeMarker(Application application, boolean isComplete) {
        application
                .getPlatform()
                .store()
                .putItem(MARKER_KEY.table(), MARKER_KEY.toItem().withAttribute(COMPLETE.name(), isComplete));
    }

    private static List<JsonNode> parseRows(
            List<String> lines, String separator, Function<String[], Map<String, String>> rowMapper) {
        return lines.stream()
                .<JsonNode>map(line -> Json.toTree(rowMapper.apply(line.split(separator, -1))))
                .toList();
    }
}
