package kith.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import kith.cli.api.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeInputTest extends CliTestHarness {
    /** The heap is smaller than the row, so the row cannot have been buffered. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            username,bio~ada,a~big,                                       | x    | ~bob,b~,c                                | 5
            username,bio~ada,a~big,"                                      | x""~ | "~bob,b~,c                               | 25000005
            ~{"username":"ada"}~{"username":"big","bio":"                 | x    | "}~{"username":"bob"}~{}                 | 5
            {"users":[~{"username":"ada"},~{"username":"big","bio":"      | x    | "},~{"username":"bob"},~{}]}             | 5
            """)
    void importRejectsOversizedRowByLine(String prefix, String filler, String suffix, long lastLine) throws Exception {
        Path file = tempDirectory.resolve("in");
        try (Writer writer = Files.newBufferedWriter(file)) {
            writer.write(prefix.replace('~', '\n'));
            String megabyteChunk = filler.replace('~', '\n').repeat(1_000_000 / filler.length());
            for (int index = 0; index < 100; index++) {
                writer.write(megabyteChunk);
            }
            writer.write(suffix.replace('~', '\n'));
        }
        Path outputFile = tempDirectory.resolve("output");
        var builder = new ProcessBuilder(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        KithCli.class.getName(),
                        "import",
                        "users",
                        file.toString(),
                        "--url",
                        getServerUrl()))
                .redirectErrorStream(true)
                .redirectOutput(outputFile.toFile());
        builder.environment().put("KITH_OPERATOR_KEY", "test-key");
        int exitCode = builder.start().waitFor();
        assertThat(Files.readString(outputFile))
                .contains("in:3: the row is longer than", "in:" + lastLine + ": requires an", "2 created");
        assertThat(exitCode).isEqualTo(1);
        assertThat(getSentRows())
                .extracting(row -> row.path("username").asString())
                .containsExactly("ada", "bob");
    }

    @Test
    void importReadsDocumentRowsAcrossBufferBoundaries() throws IOException {
        List<String> expectedRows = IntStream.range(0, 5_000)
                .mapToObj(index -> "{\"username\":\"u" + index + "\",\"bio\":\"😀" + "é".repeat(index % 37) + "\"}")
                .toList();
        runImport("users", expectedRows.stream().collect(joining(",\r\n ", "\uFEFF[", "]")));
        assertThat(getSentRows()).map(Object::toString).isEqualTo(expectedRows);
    }

    @Test
    void importDoesNotBufferRejectionsUntilBatchIsFull() throws IOException {
        CommandResult result = runImport("follows", "1,2\n" + "1.0,2\n".repeat(2_500) + "3,4\n", "--json");
        assertThat(recordedRequests).hasSize(2);
        assertThat(result.stderr()).contains("in:2: '1.0'", "in:2501: '1.0'");
        assertThat(Json.MAPPER.readTree(result.stdout()).path("refused")).hasSize(2_500);
    }

    @Test
    void importStopsAtUnclosedQuote() throws IOException {
        CommandResult result = runImport("users", "username,bio\nada,a\nbob,\"b\ncyd,c\n");
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stderr()).contains("invalid quoting in the row after line 2");
    }
}
