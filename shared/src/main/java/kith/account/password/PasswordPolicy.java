package kith.account.password;

import com.nulabinc.zxcvbn.StandardDictionaries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import kith.account.identifier.Identifier;
import kith.platform.error.ApiException;
import kith.platform.validation.FieldParser;
import kith.platform.validation.FieldParsers;

/** Rejects a new password that is too short, is common, or equals one of the account's identifiers. */
public final class PasswordPolicy {
    private static final Set<String> COMMON_PASSWORDS = loadCommonPasswords();

    /**
     * Matches a repeated substring of up to four characters, and combinations of woaini, 520, 521 and 1314, which are
     * among the most common Chinese passwords.
     */
    private static final Pattern WEAK_PATTERNS = Pattern.compile("(.{1,4})\\1+|(?:woaini|52[01]|1314)+");

    public static final FieldParser<String> NEW_PASSWORD = FieldParsers.createTextParser(8, 256)
            .andThen(password -> {
                String foldedPassword = foldCase(password);
                FieldParsers.requireValid(
                        !COMMON_PASSWORDS.contains(foldedPassword)
                                && !isCharacterSequence(foldedPassword)
                                && !WEAK_PATTERNS.matcher(foldedPassword).matches(),
                        "is too common; choose one that is harder to guess");
                return password;
            });

    private PasswordPolicy() {}

    public static void rejectIfMatchesIdentifier(
            String fieldName, String password, Collection<Identifier> accountIdentifiers) {
        String foldedPassword = foldCase(password);
        for (Identifier identifier : accountIdentifiers) {
            String foldedIdentifier = foldCase(identifier.value());
            boolean matchesIdentifier = foldedPassword.equals(foldedIdentifier)
                    || switch (identifier.kind()) {
                        case EMAIL -> foldedIdentifier.startsWith(foldedPassword + "@");
                        case PHONE -> foldedIdentifier.endsWith(foldedPassword);
                        case USERNAME, EXTERNAL_ID -> false;
                    };
            if (matchesIdentifier) {
                throw ApiException.createValidationError(fieldName, "must differ from your username, email and phone");
            }
        }
    }

    /** The dictionary omits passwords that its library detects by pattern, such as 88888888 and abcdefgh. */
    private static boolean isCharacterSequence(String password) {
        int step = password.length() < 2 ? 0 : password.charAt(1) - password.charAt(0);
        return Math.abs(step) <= 1
                && IntStream.range(1, password.length())
                        .allMatch(i -> password.charAt(i) - password.charAt(i - 1) == step);
    }

    private static String foldCase(String text) {
        return PasswordHasher.normalizePassword(text).toLowerCase(Locale.ROOT);
    }

    private static Set<String> loadCommonPasswords() {
        try {
            return Set.copyOf(StandardDictionaries.PASSWORDS_LOADER.load().getFrequencies());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
