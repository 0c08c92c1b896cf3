package kith.platform.telemetry;

import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import com.google.common.base.Throwables;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import kith.platform.json.Json;

/** Formats a log event as one JSON line, with its SLF4J key-value pairs as top-level fields. */
final class JsonLogLayout extends LayoutBase<ILoggingEvent> {
    /**
     * Matches email addresses and E.164 phone numbers, which SES and SNS quote in their error messages. The lookbehind
     * and the possessive quantifier keep matching linear in the length of the text.
     */
    private static final Pattern ADDRESS_PATTERN =
            Pattern.compile("(?<![^\\s@\"<>])[^\\s@\"<>]++@[\\p{L}\\p{N}.-]+\\.\\p{L}[\\p{L}\\p{N}-]+|\\+\\d{7,15}");

    @Override
    public String doLayout(ILoggingEvent event) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("timestamp", event.getInstant().toString());
        fields.put("level", event.getLevel().toString());
        fields.put("message", redactAddresses(requireNonNullElse(event.getFormattedMessage(), "")));
        if (!event.getLoggerName().startsWith(LoggingConfigurator.APPLICATION_LOGGER_NAME + ".")) {
            fields.put("logger", event.getLoggerName());
        }
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> fields.putIfAbsent(pair.key, pair.value));
        }
        if (event.getThrowableProxy() instanceof ThrowableProxy proxy) {
            fields.put("error", redactAddresses(formatThrowable(proxy.getThrowable(), event.getLevel())));
        }
        return Json.toJsonString(fields) + "\n";
    }

    /** Omits the stack trace below ERROR, because an outage produces thousands of warnings. */
    private static String formatThrowable(Throwable throwable, Level level) {
        return level.isGreaterOrEqual(Level.ERROR)
                ? Throwables.getStackTraceAsString(throwable)
                : Throwables.getRootCause(throwable).toString();
    }

    private static String redactAddresses(String text) {
        return ADDRESS_PATTERN.matcher(text).replaceAll("[redacted]");
    }
}
