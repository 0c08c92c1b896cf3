package kith.platform.validation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import kith.platform.id.OwnerScopedId;
import kith.platform.id.UserId;
import kith.platform.json.Json;
import tools.jackson.databind.JsonNode;

/** Field parsers that several features share. */
public final class FieldParsers {
    private static final int MAX_JSON_BYTES = 4096;

    /** Braille pattern blank, object replacement character, Khitan filler and null notehead, which have no glyph. */
    private static final Set<Integer> BLANK_SYMBOLS = Set.of(0x2800, 0xfffc, 0x16fe4, 0x1d159);

    private static final Instant MAX_TIMESTAMP = Instant.parse("2100-01-01T00:00:00Z");

    public static final FieldParser<String> STRING = value -> {
        requireValid(value.isString(), "must be a string");
        return requireWellFormedUnicode(value.stringValue());
    };

    public static final FieldParser<Boolean> BOOLEAN = value -> {
        requireValid(value.isBoolean(), "must be true or false");
        return value.booleanValue();
    };

    public static final FieldParser<UserId> USER_ID = STRING.andThen(
            text -> UserId.parse(text).orElseThrow(() -> new InvalidValueException("is not a Kith user id")));

    public static final FieldParser<OwnerScopedId> OWNER_SCOPED_ID = STRING.andThen(
            text -> OwnerScopedId.parse(text).orElseThrow(() -> new InvalidValueException("is not a Kith id")));

    public static final FieldParser<Instant> TIMESTAMP = STRING.andThen(text -> {
        try {
            Instant time = OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MILLIS);
            requireValid(
                    !time.isBefore(Instant.EPOCH) && time.isBefore(MAX_TIMESTAMP), "must be between 1970 and 2099");
            return time;
        } catch (DateTimeParseException e) {
            throw new InvalidValueException("must be an RFC 3339 timestamp, such as 2027-01-31T12:00:00Z");
        }
    });

    /** Application-defined JSON, which Kith stores and returns unchanged. */
    public static final FieldParser<JsonNode> SIZE_LIMITED_JSON = value -> {
        requireValid(
                requireWellFormedUnicode(value.toString()).getBytes(UTF_8).length <= MAX_JSON_BYTES,
                "must be at most 4 KiB of JSON");
        return value;
    };

    /** Free-form JSON in a request. An import omits this check, because it must accept every stored number. */
    public static final FieldParser<JsonNode> ROUND_TRIP_JSON = value -> {
        requireValid(
                Json.hasRoundTripNumbers(value),
                "must not contain a number that exceeds " + Json.MAX_NUMBER_LENGTH
                        + " characters or the exponent range when it is serialized");
        return value;
    };

    private FieldParsers() {}

    /** Returns {@code text}, unless it consists of white space, control, default-ignorable and blank characters. */
    public static String requireVisibleText(String text) {
        requireValid(text.codePoints().anyMatch(FieldParsers::isVisible), "must contain a visible character");
        return text;
    }

    private static boolean isVisible(int codePoint) {
        // ASCII text does not load ICU's property tables.
        if (codePoint < 0xa0) {
            return codePoint > ' ' && codePoint < 0x7f;
        }
        return !UCharacter.isUWhiteSpace(codePoint)
                && !UCharacter.hasBinaryProperty(codePoint, UProperty.DEFAULT_IGNORABLE_CODE_POINT)
                && Character.getType(codePoint) != Character.FORMAT
                && !BLANK_SYMBOLS.contains(codePoint);
    }

    /** Accepts any string of {@code minLength} to {@code maxLength} code points. */
    public static FieldParser<String> createTextParser(int minLength, int maxLength) {
        return STRING.andThen(text -> {
            int length = text.codePointCount(0, text.length());
            requireValid(
                    length >= minLength && length <= maxLength,
                    "must be " + minLength + " to " + maxLength + " characters long");
            return text;
        });
    }

    /**
     * Rejects control characters other than tabs and line breaks. Each takes seven bytes after double JSON escaping, so
     * a page could exceed Lambda's 6 MB response limit.
     */
    public static FieldParser<String> createMultilineParser(int minLength, int maxLength) {
        return createTextParser(minLength, maxLength).andThen(text -> {
            requireValid(
                    text.chars().allMatch(c -> c >= ' ' || c == '\t' || c == '\n' || c == '\r'),
                    "must not contain control characters other than tabs and line breaks");
            return text;
        });
    }

    public static FieldParser<String> createSingleLineParser(int minLength, int maxLength) {
        return createTextParser(minLength, maxLength).andThen(text -> {
            requireValid(
                    text.chars().noneMatch(Character::isISOControl), "must be one line, without control characters");
            return text;
        });
    }

    public static FieldParser<Long> createIntegerParser(long min, long max) {
        return value -> {
            requireValid(
                    value.isIntegralNumber()
                            && value.canConvertToLong()
                            && value.longValue() >= min
                            && value.longValue() <= max,
                    "must be an integer from " + min + " to " + max);
            return value.longValue();
        };
    }

    /** Parses an integer from a query string parameter. */
    public static FieldParser<Integer> createIntegerStringParser(int min, int max) {
        return STRING.andThen(text -> {
            Integer number = Ints.tryParse(text);
            if (number == null || number < min || number > max) {
                throw new InvalidValueException("must be an integer from " + min + " to " + max);
            }
            return number;
        });
    }

    public static <E extends Enum<E> & ApiEnum> FieldParser<E> createEnumParser(Class<E> enumType) {
        List<E> constants = List.of(enumType.getEnumConstants());
        return STRING.andThen(text -> constants.stream()
                .filter(constant -> constant.getApiName().equals(text))
                .findFirst()
                .orElseThrow(() -> new InvalidValueException("must be one of "
                        + constants.stream()
                                .map(constant -> constant.getApiName())
                                .collect(joining(", ")))));
    }

    public static void requireValid(boolean isValid, String errorMessage) {
        if (!isValid) {
            throw new InvalidValueException(errorMessage);
        }
    }

    /** JSON can encode an unpaired surrogate, but UTF-8, and therefore DynamoDB, cannot. */
    private static String requireWellFormedUnicode(String text) {
        requireValid(UTF_8.newEncoder().canEncode(text), "must be well-formed Unicode");
        return text;
    }
}
