package kith.platform.telemetry;

import static kith.platform.telemetry.StandardOutputCapture.captureJsonLines;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.internal.logging.InternalLoggerFactory;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

class LoggingTest {
    private static final Logger LOGGER = LoggerFactory.getLogger(LoggingTest.class);

    @Test
    void keyValuePairsBecomeTopLevelFieldsOnOneLine() {
        List<JsonNode> lines = captureJsonLines(() -> LOGGER.atInfo()
                .addKeyValue("requestId", "7")
                .addKeyValue("path", Map.of("id", "梅\n"))
                .addKeyValue("repaired", true)
                .log("first\nsecond \"{}\""));

        assertThat(lines).hasSize(1);
        JsonNode line = lines.getFirst();
        assertThat(line.propertyNames())
                .containsExactly("timestamp", "level", "message", "requestId", "path", "repaired");
        assertThat(Instant.parse(line.path("timestamp").asString())).isAfter(Instant.EPOCH);
        assertThat(line.path("level").asString()).isEqualTo("INFO");
        assertThat(line.path("message").asString()).isEqualTo("first\nsecond \"{}\"");
        assertThat(line.at("/path/id").asString()).isEqualTo("梅\n");
        assertThat(line.path("repaired").isBoolean()).isTrue();
    }

    @Test
    void warningHasRootCauseAndErrorHasStackTrace() {
        var failure = new IllegalStateException("outer", new IOException("inner"));

        List<JsonNode> lines = captureJsonLines(() -> {
            LOGGER.atWarn().setCause(failure).log("failed");
            LOGGER.atError().setCause(failure).log("failed");
        });

        assertThat(lines.get(0).path("error").asString()).isEqualTo("java.io.IOException: inner");
        assertThat(lines.get(1).path("error").asString()).contains("outer", "inner", "\tat kith.platform.telemetry");
    }

    @Test
    void sdkAndLettuceLogWarningsOnly() {
        var sdkLogger = software.amazon.awssdk.utils.Logger.loggerFor("software.amazon.awssdk.request");
        var lettuceLogger = InternalLoggerFactory.getInstance("io.lettuce.core.protocol.CommandHandler");

        List<JsonNode> lines = captureJsonLines(() -> {
            sdkLogger.info(() -> "hidden");
            sdkLogger.warn(() -> "visible");
            lettuceLogger.info("hidden");
            lettuceLogger.warn("visible");
            LoggerFactory.getLogger("org.apache.hc.client5.http.wire").debug("hidden");
        });

        assertThat(lines)
                .extracting(line -> line.path("logger").asString() + " "
                        + line.path("message").asString())
                .containsExactly(
                        "software.amazon.awssdk.request visible", "io.lettuce.core.protocol.CommandHandler visible");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mei@example.com", "o'neil+tag@mail.example.co.uk", "梅@例子.中国", "+8613800138000"})
    void addressIsRedactedFromMessageAndError(String address) {
        String text = "Recipient " + address + " is not verified";

        JsonNode line = captureJsonLines(
                        () -> LOGGER.atError().setCause(new IOException(text)).log(text))
                .getFirst();

        assertThat(line.path("message").asString()).isEqualTo("Recipient [redacted] is not verified");
        assertThat(line.path("error").asString())
                .contains("Recipient [redacted] is")
                .doesNotContain(address);
    }
}
