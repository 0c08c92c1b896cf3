package kith.dynamodb;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import kith.local.process.ServerProcess;
import kith.local.process.Servers;
import kith.local.template.EmulatorClient;
import kith.platform.json.Json;
import kith.support.TestStack;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The emulator's write-ahead log and snapshot, without the gateway. */
class DurableStoreTest {
    private static final String TABLE_NAME = "Things";

    private final Path dataDirectory = TestStack.createTempDirectory();
    private Path logPath;
    private ServerProcess emulator;
    private EmulatorClient client;

    @BeforeEach
    void createTable() throws IOException {
        startEmulator();
        client.callDynamoDb("CreateTable", Json.readTree("""
                {"TableName": "Things", "BillingMode": "PAY_PER_REQUEST",
                 "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
                 "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
                 "StreamSpecification": {"StreamEnabled": true, "StreamViewType": "KEYS_ONLY"}}
                """));
        logPath = findLogPath();
    }

    @AfterEach
    void stopEmulator() throws IOException {
        client.close();
        emulator.close();
    }

    @Test
    void restartRestoresItemsAndOnlyRecordsAfterCheckpoint() throws IOException {
        putItems("a", "b");
        client.checkpointStream(
                getStreamArn(), readRecords().at("/0/dynamodb/SequenceNumber").asString());
        client.callDynamoDb("DeleteItem", Map.of("TableName", TABLE_NAME, "Key", createItem("a")));
        killEmulator();
        // The second record was written in 2001, so its retention period has elapsed.
        Files.writeString(logPath, Files.readString(logPath).replaceAll("(CreationDateTime\":)\\d+", "$11000000000"));

        startEmulator();
        assertThat(scanIds()).containsExactly("b");
        assertThat(readRecords().findValuesAsString("S")).containsExactly("b", "a");
        putItems("c");
        logPath = findLogPath();
        byte[] compactedLog = Files.readAllBytes(logPath);
        stopEmulator();
        assertThat(logPath).doesNotExist();
        // A kill between the snapshot's rename and the log's deletion leaves this file.
        Files.write(logPath, compactedLog);

        startEmulator();
        assertThat(scanIds()).containsExactly("b", "c");
        assertThat(readRecords().findValuesAsString("S")).containsExactly("b", "a", "c");
    }

    @Test
    void restartDiscardsPartiallyLoggedTransaction() throws IOException {
        putItems("a");
        putItems("b", "c");
        killEmulator();
        String log = Files.readString(logPath);
        Files.writeString(logPath, log.substring(0, log.length() - 10));

        startEmulator();
        putItems("d");
        killEmulator();
        startEmulator();
        assertThat(scanIds()).containsExactly("a", "d");
        assertThat(readRecords().findValuesAsString("S")).containsExactly("a", "d");
    }

    @Test
    void startFailsOnCorruptFileAndLeavesItUnchanged() throws IOException {
        killEmulator();
        for (Path path : List.of(logPath, dataDirectory.resolve("store/dynamodb.json"))) {
            String content = Files.readString(Files.writeString(path, "not JSON\n", APPEND));
            assertThatThrownBy(this::startEmulator)
                    .hasMessageContainingAll("exited with status 1", path + " is corrupt");
            assertThat(path).hasContent(content);
        }
    }

    @Test
    void emulatorReleasesStoreWhenItsSupervisorIsKilled() throws IOException {
        putItems("a");
        client.close();
        // The previous ServerProcess is not closed, as if the gateway had been killed too.
        emulator.getProcessHandle().parent().orElseThrow().destroyForcibly();
        startEmulator();
        assertThat(scanIds()).containsExactly("a");
    }

    private void startEmulator() throws IOException {
        emulator = Servers.startDurableEmulator(dataDirectory);
        client = new EmulatorClient(URI.create("http://127.0.0.1:" + emulator.getPort()));
    }

    private Path findLogPath() throws IOException {
        try (var paths = Files.newDirectoryStream(dataDirectory.resolve("store"), "wal-*")) {
            return Iterables.getOnlyElement(paths);
        }
    }

    private void killEmulator() throws IOException {
        emulator.getProcessHandle().destroyForcibly();
        stopEmulator();
    }

    private static Map<String, Object> createItem(String id) {
        return Map.of("id", Map.of("S", id));
    }

    /** Writes the items in one transaction. */
    private void putItems(String... ids) throws IOException {
        client.callDynamoDb(
                "TransactWriteItems",
                Map.of(
                        "TransactItems",
                        List.of(ids).stream()
                                .map(id -> Map.of("Put", Map.of("TableName", TABLE_NAME, "Item", createItem(id))))
                                .toList()));
    }

    private List<String> scanIds() throws IOException {
        return client.callDynamoDb("Scan", Map.of("TableName", TABLE_NAME)).findValuesAsString("S").stream()
                .sorted()
                .toList();
    }

    private String getStreamArn() throws IOException {
        return client.callDynamoDb("DescribeTable", Map.of("TableName", TABLE_NAME))
                .at("/Table/LatestStreamArn")
                .asString();
    }

    private JsonNode readRecords() throws IOException {
        JsonNode iterator = client.callDynamoDbStreams(
                "GetShardIterator", Map.of("StreamArn", getStreamArn(), "ShardIteratorType", "TRIM_HORIZON"));
        return client.callDynamoDbStreams("GetRecords", iterator).path("Records");
    }
}
