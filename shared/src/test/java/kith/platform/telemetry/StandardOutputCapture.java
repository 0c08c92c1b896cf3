package kith.platform.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import kith.platform.json.Json;
import tools.jackson.databind.JsonNode;

final class StandardOutputCapture {
    private StandardOutputCapture() {}

    /** Returns the lines that {@code action} writes to standard output, each parsed as JSON. */
    static List<JsonNode> captureJsonLines(Runnable action) {
        PrintStream originalOutput = System.out;
        var capturedOutput = new ByteArrayOutputStream();
        System.setOut(new PrintStream(capturedOutput, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(originalOutput);
        }
        return capturedOutput.toString(UTF_8).lines().map(Json::readTree).toList();
    }
}
