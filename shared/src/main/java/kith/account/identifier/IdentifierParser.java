package kith.account.identifier;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;
import kith.account.identifier.Identifier.Kind;
import kith.platform.error.ApiException;
import kith.platform.validation.FieldParser;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.FieldReader;
import kith.platform.validation.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Parses and normalizes identifiers for all routes and imports. */
public final class IdentifierParser {
    private static final FieldParser<String> TRIMMED_TEXT =
            FieldParsers.createTextParser(1, 320).andThen(CharMatcher.whitespace()::trimFrom);

    public static final FieldParser<Username> USERNAME = TRIMMED_TEXT.andThen(Username::parse);

    private final @Nullable String defaultRegion;

    public IdentifierParser(@Nullable String defaultRegion) {
        this.defaultRegion = defaultRegion;
    }

    public FieldParser<Identifier> createFieldParser(Kind kind) {
        return TRIMMED_TEXT.andThen(text -> parseIdentifier(kind, text));
    }

    /** Parses text that contains {@code @} as an email address, and other text as a phone number. */
    public FieldParser<Identifier> createAddressParser() {
        return TRIMMED_TEXT.andThen(text -> parseIdentifier(text.contains("@") ? Kind.EMAIL : Kind.PHONE, text));
    }

    /**
     * The parser returns empty for an invalid username or email address. It rejects an invalid phone number, because
     * the caller may only need to add a country code.
     */
    public FieldParser<Optional<Identifier>> createLoginParser() {
        return TRIMMED_TEXT.andThen(text -> {
            if (text.contains("@")) {
                return tryParseIdentifier(Kind.EMAIL, text);
            }
            return text.codePoints().anyMatch(Character::isLetter)
                    ? tryParseIdentifier(Kind.USERNAME, text)
                    : Optional.of(parseIdentifier(Kind.PHONE, text));
        });
    }

    /** Throws 422 unless {@code body} contains exactly one of {@code kinds}. */
    public Identifier readSingleIdentifier(FieldReader body, List<Kind> kinds) {
        List<Identifier> providedIdentifiers = kinds.stream()
                .flatMap(kind -> body.readOptional(kind.getFieldName(), createFieldParser(kind)).stream())
                .toList();
        body.throwIfInvalid();
        if (providedIdentifiers.size() != 1) {
            throw ApiException.createValidationError(
                    "body",
                    "must contain exactly one of "
                            + kinds.stream().map(Kind::getFieldName).collect(joining(", ")));
        }
        return providedIdentifiers.getFirst();
    }

    public Optional<Identifier> tryParseIdentifier(Kind kind, String text) {
        try {
            return Optional.of(parseIdentifier(kind, text));
        } catch (InvalidValueException invalidValue) {
            return Optional.empty();
        }
    }

    private Identifier parseIdentifier(Kind kind, String text) {
        return kind.of(
                switch (kind) {
                    case USERNAME -> Username.parse(text).withUnfoldedKey().key();
                    case EMAIL -> EmailNormalizer.normalizeEmail(text);
                    case PHONE -> PhoneNumberNormalizer.normalizePhoneNumber(text, defaultRegion);
                    case EXTERNAL_ID -> {
                        FieldParsers.requireValid(
                                !text.isEmpty() && text.length() <= 255, "must be 1 to 255 characters long");
                        yield text;
                    }
                });
    }
}
