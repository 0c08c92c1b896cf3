package kith.cli.formats;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kith.cli.rows.DateParser;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;
import tools.jackson.databind.node.ObjectNode;

/** Converts friendships, requests, follows and blocks. Each row has two users and an optional timestamp. */
public record EdgeFormat(DateParser dateParser) implements ImportFormat {
    private static final Pattern SOURCE_COLUMN_PATTERN =
            compileEndpointPattern("from|source|src|follower|requester|sender|blocker", "1a");
    private static final Pattern TARGET_COLUMN_PATTERN = compileEndpointPattern(
            "to|target|dst|dest|destination|friend|followee|followed|following|addressee|recipient|receiver|blocked",
            "2b");
    /** The other column determines this endpoint: "user, friend" and "user, follower" have opposite directions. */
    private static final Pattern UNDIRECTED_COLUMN_PATTERN = Pattern.compile("user(id|name)?");

    private static final String[] TIMESTAMP_FIELDS = {"since", "createdAt", "timestamp", "date"};

    private record EndpointColumns(String sourceKey, String targetKey) {}

    @Override
    public Optional<ObjectNode> convertRow(Row row) {
        EndpointColumns endpointColumns = findEndpointColumns(row.getFieldKeys())
                .orElseThrow(() -> new InvalidRowException("requires the fields from and to"));
        Optional<String> fromId = UserReferences.readKithId(row, "fromId");
        Optional<String> toId = UserReferences.readKithId(row, "toId");
        ImportRowBuilder edgeBuilder = fromId.isPresent() && toId.isPresent()
                ? new ImportRowBuilder(row).setOptionalField("fromId", fromId).setOptionalField("toId", toId)
                : new ImportRowBuilder(row)
                        .setRequiredField("from", UserReferences.readUserReference(row, endpointColumns.sourceKey))
                        .setRequiredField("to", UserReferences.readUserReference(row, endpointColumns.targetKey));
        return edgeBuilder
                .setOptionalField("since", dateParser.readTimestamp(row, TIMESTAMP_FIELDS))
                .buildRow();
    }

    @Override
    public int countRecognizedColumns(List<String> keys) {
        if (findEndpointColumns(keys).isPresent()) {
            return 2;
        }
        // Recognize a header with only one endpoint too, so that its timestamps are not imported as users.
        boolean hasEndpointColumn = Stream.of(SOURCE_COLUMN_PATTERN, TARGET_COLUMN_PATTERN, UNDIRECTED_COLUMN_PATTERN)
                .anyMatch(pattern -> findMatchingKey(keys, pattern).isPresent());
        return hasEndpointColumn
                        && Stream.of(TIMESTAMP_FIELDS)
                                .map(Row::normalizeFieldName)
                                .anyMatch(keys::contains)
                ? 1
                : 0;
    }

    /** "user1 user2" is a header above numeric rows, but an edge if a row such as "user1 user3" follows. */
    @Override
    public boolean isLikelyDataRow(List<String> keys, List<String> otherKeys) {
        return keys.size() == 2
                && keys.stream().allMatch(key -> key.matches("[a-z]+[12ab]"))
                && otherKeys.stream()
                        .anyMatch(otherKey -> stripOrdinalSuffix(otherKey).equals(stripOrdinalSuffix(keys.getFirst())));
    }

    @Override
    public List<String> inferColumnNames(List<String> cells) {
        return cells.size() == 2 ? List.of("from", "to") : List.of();
    }

    @Override
    public boolean isEdgeList() {
        return true;
    }

    @Override
    public String getExampleHeader() {
        return "from,to,since";
    }

    private static String stripOrdinalSuffix(String key) {
        return key.replaceFirst("(\\d+|.)$", "");
    }

    private static Optional<EndpointColumns> findEndpointColumns(List<String> keys) {
        Optional<String> sourceKey =
                findMatchingKey(keys, SOURCE_COLUMN_PATTERN).or(() -> findMatchingKey(keys, UNDIRECTED_COLUMN_PATTERN));
        Optional<String> targetKey =
                findMatchingKey(keys, TARGET_COLUMN_PATTERN).or(() -> findMatchingKey(keys, UNDIRECTED_COLUMN_PATTERN));
        return sourceKey.flatMap(source ->
                targetKey.filter(target -> !target.equals(source)).map(target -> new EndpointColumns(source, target)));
    }

    private static Optional<String> findMatchingKey(List<String> keys, Pattern pattern) {
        return keys.stream().filter(pattern.asMatchPredicate()).findFirst();
    }

    /** Matches names such as follower_id, FromNodeId, node_1 and user_a. */
    private static Pattern compileEndpointPattern(String roles, String ordinals) {
        return Pattern.compile(
                "(%s)(user|node)?(id|name)?|(user|node|id|userid|nodeid|person)[%s](id)?".formatted(roles, ordinals));
    }
}
