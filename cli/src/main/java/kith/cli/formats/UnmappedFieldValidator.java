package kith.cli.formats;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import kith.cli.rows.Row;
import tools.jackson.databind.JsonNode;

/**
 * Detects unmapped fields that look like a credential, a verification state or a ban. Dropping one would create an
 * account without its password, with a wrongly verified address, or with access that it had lost.
 */
final class UnmappedFieldValidator {
    private static final int MAX_CACHED_NAMES = 1_000;

    /** Words such as "active" indicate an account state only if every other word of the name is one of these. */
    private static final String QUALIFIERS = "(is|has|was|account|acct|user|member|membership|profile|login|signin"
            + "|access|auth|at|on|until|since|date|time|flag|code|id|type|yn|custom){0,4}";

    /** Matched against {@link Row#normalizeFieldName}: transient tokens, audit timestamps and second-factor settings. */
    private static final Pattern IRRELEVANT_KEY = Pattern.compile(String.join(
            "|",
            "(resetpassword|passwordreset|(email|phone)?(confirmation|verification)|unlock|activation)"
                    + "(token|code|digest|(token)?(sent|expires)(at)?)",
            "(last)?password(last)?(reset|set|changed?|updated?)(at|on|date)?|allowpasswordchange|rememberdigest",
            "unconfirmedemail|(cognito|encrypted)?(twofactor|2fa|mfa|t?otp).*"));

    private enum Category {
        CREDENTIAL(
                "a credential",
                "passwordHash or password",
                "passw|passphrase|passcode|pwd|pswd|^(user|login)?(pass|pw|pin)$|hash(?!tag)|digest$|salt|pepper"
                        + "|secret(?!ar)|credential|crypt(?!o)|argon2|pbkdf|apikey|(api|auth|authentication|access)token"
                        + "|kennwort|contrase|motdepasse|senha|пароль|密码|密碼|パスワード"),
        VERIFICATION(
                "a verification state",
                "emailVerified or phoneVerified",
                "v[eé]rif|confirm|validat|(?<!de|in)activat|best(ä|ae)tigt|验证|驗證"
                        + "|(mail|phone|mobile)(address|number)?(is)?(valid|status|state|checked|proven|ok|active)"),
        BAN(
                "a ban",
                "disabled",
                "banned|^(is|has|user|account|shadow|perma)?bans?(status|state|reason|until|expir.*|end.*|date|at|flag)?$"
                        + "|blocked|blacklist|blocklist|denylist|suspen|disabl|deactiv|inactiv|(?<!c|un)locked|lockout"
                        + "|frozen|revoked|terminated|deleted|deletion|discarded|trashed|gesperrt|bloque|封禁|禁用"
                        + "|(can|allow|allowed|no)(login|signin)|^" + QUALIFIERS
                        + "(active|aktiv|activo|actif|enabled?|allowed|approved|status|state|valid|block|lock|freeze|closed"
                        + "|expired|expires|archived|removed|restricted|delete|del|cancell?ed)" + QUALIFIERS + "$");

        private final String description;
        private final String mappedNames;

        private final Pattern keyPattern;

        Category(String description, String mappedNames, String keyRegex) {
            this.description = description;
            this.mappedNames = mappedNames;
            this.keyPattern = Pattern.compile(keyRegex);
        }
    }

    private final Map<String, Optional<Category>> categoriesByName = new HashMap<>();
    private final boolean isVendorFormat;

    /** @param isVendorFormat if true, nested objects are application metadata, and are searched only for bans */
    UnmappedFieldValidator(boolean isVendorFormat) {
        this.isVendorFormat = isVendorFormat;
    }

    /** Call after conversion. An empty column counts too: an empty {@code validated_on} means "not verified". */
    void validateRow(Row row) {
        row.getUnmappedFields().forEach((name, value) -> {
            Optional<Category> category = classifyName(name)
                    .or(() -> Optional.of(Category.CREDENTIAL)
                            .filter(_ -> PasswordFields.hasHashPrefix(value.asString(""))
                                    && !IRRELEVANT_KEY
                                            .matcher(Row.normalizeFieldName(name))
                                            .matches()));
            if (category.isPresent()) {
                throw createException(name, name, category.orElseThrow());
            }
            validateNestedFields(name, name, value);
        });
    }

    private void validateNestedFields(String rootName, String path, JsonNode value) {
        if (value.isArray()) {
            value.forEach(element -> validateNestedFields(rootName, path, element));
        }
        for (var field : value.properties()) {
            String fieldPath = path + "." + field.getKey();
            Optional<Category> category =
                    classifyName(field.getKey()).filter(match -> !isVendorFormat || match == Category.BAN);
            if (category.isPresent()) {
                throw createException(rootName, fieldPath, category.orElseThrow());
            }
            validateNestedFields(rootName, fieldPath, field.getValue());
        }
    }

    private Optional<Category> classifyName(String name) {
        if (categoriesByName.size() > MAX_CACHED_NAMES) {
            categoriesByName.clear();
        }
        return categoriesByName.computeIfAbsent(name, _ -> classifyKey(Row.normalizeFieldName(name)));
    }

    private static Optional<Category> classifyKey(String key) {
        if (IRRELEVANT_KEY.matcher(key).matches()) {
            return Optional.empty();
        }
        for (Category category : Category.values()) {
            if (category.keyPattern.matcher(key).find()) {
                return Optional.of(category);
            }
        }
        return Optional.empty();
    }

    private static UnmappedFieldException createException(String rootName, String path, Category category) {
        return new UnmappedFieldException(("the field '%s' looks like %s, but is not mapped; convert it to %s,"
                        + " set --format, or pass --ignore-fields '%s' to import without it")
                .formatted(path, category.description, category.mappedNames, rootName));
    }
}
