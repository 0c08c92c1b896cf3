package kith.cli.formats;

import java.util.Optional;
import java.util.regex.Pattern;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;

/** Distinguishes password hashes from plaintext passwords. The service decides which hashes are supported. */
final class PasswordFields {
    /** Modular crypt and PHC strings, and the prefixes of Django, Werkzeug, LDAP and Spring Security. */
    private static final Pattern HASH_PREFIX = Pattern.compile(
            "(b?['\"])?(\\$(2[abxy]?|[1567PHSy]|(argon2|pbkdf2|scrypt|bcrypt|firebase|sha|md5|apr1|wp)[\\w-]*+)\\$"
                    + "|(pbkdf2|argon2|bcrypt|scrypt|crypt|sha\\d|md5|unsalted)[\\w:-]*+\\$"
                    + "|\\{(s?sha|s?md5|crypt|bcrypt|scrypt|argon2|pbkdf2|pkcs5)[\\w@.-]*+\\})",
            Pattern.CASE_INSENSITIVE);

    /** Unknown schemes, and bare digests in hex or base64, with or without a salt. */
    private static final Pattern DIGEST = Pattern.compile("^\\$[\\w,=-]++\\$\\S{20,}+$|\\p{XDigit}{32}"
            + "|(^|[:$.])([\\w+/-]{22}==|[\\w+/-]{27}=|[\\w+/-]{42,}+={1,2})($|[:$.])"
            + "|^(?=.*\\d)(?=.*[A-Z])(?=.*[a-z])([\\w+/-]{43}|[\\w+/-]{60,}+)$");

    private static final Pattern DJANGO_UNUSABLE_PASSWORD = Pattern.compile("!([A-Za-z0-9]{40})?");
    private static final Pattern MASK =
            Pattern.compile("(?i)[*•]++|[\\[<(]?(redacted|filtered|hidden|encrypted)[]>)]?");

    private PasswordFields() {}

    static boolean hasHashPrefix(String value) {
        return HASH_PREFIX.matcher(value.strip()).lookingAt();
    }

    /** Reads the credential of a user table. If {@code passwordColumnIsHashed}, no value of it is plaintext. */
    static void mapCredential(Row row, ImportRowBuilder userBuilder, boolean passwordColumnIsHashed) {
        Optional<String> hash = row.readText(
                        "passwordHash", "encryptedPassword", "passwordDigest", "hashedPassword", "userPass")
                .or(() -> Auth0CustomHashParser.readCustomHash(row));
        row.markRecognized("custom_password_hash");
        userBuilder.setOptionalField("passwordHash", hash.flatMap(PasswordFields::normalizeHash));
        userBuilder.setOptionalField(
                "password", row.readVerbatimText("plaintextPassword").filter(password -> !password.isEmpty()));
        row.readVerbatimText("password").filter(value -> !value.isEmpty()).ifPresent(value -> {
            if (hash.isPresent() && isHash(value) && !hash.orElseThrow().equals(value.strip())) {
                throw new InvalidRowException("password and passwordHash contain different hashes; remove one");
            }
            mapPasswordValue(row, userBuilder, value, passwordColumnIsHashed);
        });
    }

    /** Maps the {@code value} of a field that may contain either a hash or a plaintext password. */
    static void mapPasswordValue(Row row, ImportRowBuilder userBuilder, String value, boolean isKnownHash) {
        if (MASK.matcher(value.strip()).matches()) {
            throw new InvalidRowException("password is masked; export it unmasked, or leave it empty");
        }
        if (isKnownHash || isHash(value)) {
            row.addFileNote("the field 'password' contains password hashes, which are imported as passwordHash");
            userBuilder.setOptionalField("passwordHash", normalizeHash(value.strip()));
        } else {
            userBuilder.setOptionalField("password", Optional.of(value));
        }
    }

    private static boolean isHash(String value) {
        String stripped = value.strip();
        return hasHashPrefix(stripped)
                || DIGEST.matcher(stripped).find()
                || DJANGO_UNUSABLE_PASSWORD.matcher(stripped).matches();
    }

    /** Returns empty for Django's marker of a user without a password. */
    private static Optional<String> normalizeHash(String hash) {
        return hash.isEmpty() || DJANGO_UNUSABLE_PASSWORD.matcher(hash).matches()
                ? Optional.empty()
                : Optional.of(hash.replaceFirst("(?i)^\\{(bcrypt|argon2|crypt)\\}", ""));
    }
}
