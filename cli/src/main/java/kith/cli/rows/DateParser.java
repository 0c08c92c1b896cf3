package kith.cli.rows;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the date and time formats of databases and spreadsheets. A time without an offset is UTC.
 *
 * @param dateOrder the day and month order of a date such as 01/02/2024; if {@code null}, ambiguous dates are rejected
 */
public record DateParser(@Nullable DateOrder dateOrder) {
    public enum DateOrder {
        DMY,
        MDY
    }

    private static final Pattern TIMESTAMP_PATTERN = Pattern.compile(
            "(?<date>.+?)(?:[T, ]+(?<time>\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?: ?[AP]M)?)"
                    + " ?(?:Z|UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)?)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern WHITESPACE_PATTERN = Pattern.compile("\\h+");
    private static final Pattern YEAR_FIRST_PATTERN = Pattern.compile("(\\d{4})[-/.年](\\d\\d?)[-/.月](\\d\\d?)日?");
    private static final Pattern YEAR_LAST_PATTERN = Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})");
    private static final Pattern EPOCH_SECONDS_PATTERN = Pattern.compile("\\d{9,10}(\\.\\d{1,9})?");
    private static final Pattern EPOCH_MILLIS_PATTERN = Pattern.compile("\\d{12,13}");
    private static final DateTimeFormatter FALLBACK_DATE_FORMATTER =
            createFormatter("[d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu][uuuuMMdd]");
    private static final DateTimeFormatter TWELVE_HOUR_FORMATTER = createFormatter("h:mm[:ss][ ]a");

    /** Returns the field as an RFC 3339 timestamp in UTC. */
    public Optional<String> readTimestamp(Row row, String... fieldNames) {
        return row.readText(fieldNames)
                .map(text -> parseDateTime(fieldNames[0], text).toInstant().toString());
    }

    /** Returns the field's local date as YYYY-MM-DD, ignoring any offset. */
    public Optional<String> readDate(Row row, String... fieldNames) {
        return row.readText(fieldNames)
                .map(text -> parseDateTime(fieldNames[0], text).toLocalDate().toString());
    }

    /** Whether {@code text} is a date or time in either day and month order. */
    public static boolean isTimestamp(String text) {
        for (DateOrder order : DateOrder.values()) {
            try {
                var _ = new DateParser(order).parseDateTime("", text);
                return true;
            } catch (InvalidRowException _) {
                // The other order may be valid.
            }
        }
        return false;
    }

    private OffsetDateTime parseDateTime(String fieldName, String text) {
        boolean isEpochSeconds = EPOCH_SECONDS_PATTERN.matcher(text).matches();
        if (isEpochSeconds || EPOCH_MILLIS_PATTERN.matcher(text).matches()) {
            long epochMillis =
                    new BigDecimal(text).movePointRight(isEpochSeconds ? 3 : 0).longValue();
            return Instant.ofEpochMilli(epochMillis).atOffset(ZoneOffset.UTC);
        }
        Matcher timestampMatcher =
                TIMESTAMP_PATTERN.matcher(WHITESPACE_PATTERN.matcher(text).replaceAll(" "));
        if (text.length() > 64 || !timestampMatcher.matches()) {
            throw createInvalidDateException(fieldName, text);
        }
        try {
            String offset = timestampMatcher.group("offset");
            return OffsetDateTime.of(
                    parseDate(fieldName, timestampMatcher.group("date")),
                    parseTimeOfDay(timestampMatcher.group("time")),
                    offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } catch (DateTimeException _) {
            throw createInvalidDateException(fieldName, text);
        }
    }

    private LocalDate parseDate(String fieldName, String text) {
        Matcher matcher = YEAR_FIRST_PATTERN.matcher(text);
        if (matcher.matches()) {
            return LocalDate.of(parseIntGroup(matcher, 1), parseIntGroup(matcher, 2), parseIntGroup(matcher, 3));
        }
        if (!matcher.usePattern(YEAR_LAST_PATTERN).matches()) {
            return LocalDate.parse(text.replaceAll("[-, ]+", " "), FALLBACK_DATE_FORMATTER);
        }
        int firstComponent = parseIntGroup(matcher, 1);
        int secondComponent = parseIntGroup(matcher, 2);
        if (dateOrder == null && firstComponent != secondComponent && firstComponent <= 12 && secondComponent <= 12) {
            throw new InvalidRowException(fieldName + " '" + text + "' could be day first or month first;"
                    + " run again with --date-order dmy or --date-order mdy");
        }
        boolean isDayFirst = dateOrder == null ? firstComponent > 12 : dateOrder == DateOrder.DMY;
        return LocalDate.of(
                parseIntGroup(matcher, 3),
                isDayFirst ? secondComponent : firstComponent,
                isDayFirst ? firstComponent : secondComponent);
    }

    private static LocalTime parseTimeOfDay(@Nullable String text) {
        if (text == null) {
            return LocalTime.MIDNIGHT;
        }
        return Character.isLetter(text.charAt(text.length() - 1))
                ? LocalTime.parse(text, TWELVE_HOUR_FORMATTER)
                : LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text);
    }

    private static InvalidRowException createInvalidDateException(String fieldName, String text) {
        // Quote only date-like values: any other value may be a password in the wrong column.
        String quotedValue = text.matches("\\d[\\d ./:+TZ-]{0,40}") ? " '" + text + "'" : "";
        return new InvalidRowException(fieldName + quotedValue
                + " is not a date; expected a format such as 2024-01-31 or 2024-01-31T09:30:00Z");
    }

    private static int parseIntGroup(Matcher matcher, int groupIndex) {
        return Integer.parseInt(matcher.group(groupIndex));
    }

    private static DateTimeFormatter createFormatter(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
