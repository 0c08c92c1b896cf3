package kith.account;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.Clock;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import kith.account.Account.Contact;
import kith.account.ImportState.Origin;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.account.identifier.IdentifierParser;
import kith.account.identifier.Username;
import kith.account.password.PasswordHash;
import kith.account.password.PasswordPolicy;
import kith.platform.error.ApiException;
import kith.platform.id.UserId;
import kith.platform.validation.FieldParser;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.FieldReader;
import kith.platform.validation.InvalidValueException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Parses the users of one import batch or one operator request. Not thread-safe. */
public final class UserRowParser {
    private static final List<String> ACCOUNT_FIELDS =
            List.of("externalId", "createdAt", "disabled", "email", "emailVerified", "phone", "phoneVerified");

    private static final FieldParser<String> PASSWORD_HASH = FieldParsers.createTextParser(1, 2048)
            .andThen(encoded -> {
                var _ = PasswordHash.parse(encoded);
                return encoded;
            });

    private final IdentifierParser identifiers;
    private final Clock clock;

    /** A batch generates hundreds of ids in one millisecond, so collisions within it are likely. */
    private final Set<UserId> generatedIds = new HashSet<>();

    public UserRowParser(IdentifierParser identifiers, Clock clock) {
        this.identifiers = identifiers;
        this.clock = clock;
    }

    /** Applies the validation of a user's own request: any invalid field rejects {@code body}. */
    public UserRow parseRequest(FieldReader body) {
        if (body.readOptional("id", FieldParsers.USER_ID).isPresent()) {
            body.rejectField("id", "is chosen by Kith; use externalId for an id of your own");
        }
        Account account = parseAccount(body, generateId(), Origin.REQUEST, AccountPatch.parse(body, clock)::applyTo);
        return buildRow(body, account, Map.of());
    }

    /** Accepts every value that any release has stored, and drops an invalid username, nickname or avatarUrl. */
    UserRow parseImportRow(FieldReader row) {
        Optional<UserId> providedId = row.readOptional("id", FieldParsers.USER_ID);
        // An export has usernameKey only where folding changed the key, so two names of format 1 stay two accounts.
        boolean hasFoldedKey =
                row.readOptional("usernameKey", FieldParsers.STRING).isPresent() || providedId.isEmpty();
        Map<String, String> errorsByField = new LinkedHashMap<>();
        Account account = parseAccount(
                row,
                providedId.orElseGet(this::generateId),
                providedId.isPresent() ? Origin.EXPORT : Origin.IMPORT,
                defaults -> AccountAttributes.parseImportRow(
                        row,
                        readOrDrop(row, "username", IdentifierParser.USERNAME, errorsByField)
                                .map(username -> hasFoldedKey ? username : username.withUnfoldedKey())
                                .orElse(defaults.username()),
                        readOrDrop(row, "nickname", AccountAttributes.STORED_NICKNAME, errorsByField)
                                .orElse(null),
                        readOrDrop(row, "avatarUrl", AccountAttributes.HTTP_URL, errorsByField)
                                .orElse(null)));
        return buildRow(row, account, errorsByField);
    }

    private static <T> Optional<T> readOrDrop(
            FieldReader row, String field, FieldParser<T> rule, Map<String, String> errorsByField) {
        try {
            return row.readOptional(field, value -> value).map(rule::parseValue);
        } catch (InvalidValueException error) {
            errorsByField.put(field, requireNonNull(error.getMessage()));
            return Optional.empty();
        }
    }

    private UserId generateId() {
        return Stream.generate(() -> UserId.generateId(clock.instant()))
                .filter(generatedIds::add)
                .findFirst()
                .orElseThrow();
    }

    private Account parseAccount(
            FieldReader row, UserId id, Origin origin, Function<AccountAttributes, AccountAttributes> parseDetails) {
        AccountAttributes details =
                parseDetails.apply(AccountAttributes.of(Username.generateDefaultUsername(id), null));
        Map<Kind, Contact> contacts = new EnumMap<>(Kind.class);
        for (Kind kind : Kind.CONTACT_KINDS) {
            boolean isVerified = row.readOptional(kind.getFieldName() + "Verified", FieldParsers.BOOLEAN)
                    .orElse(true);
            row.readOptional(kind.getFieldName(), identifiers.createFieldParser(kind))
                    .ifPresent(address -> contacts.put(kind, new Contact(address, isVerified)));
        }
        Instant createdAt =
                row.readOptional("createdAt", FieldParsers.TIMESTAMP).orElseGet(clock::instant);
        return new Account(
                id,
                createdAt,
                row.readOptional("externalId", identifiers.createFieldParser(Kind.EXTERNAL_ID))
                        .map(Identifier::value)
                        .orElse(null),
                details,
                contacts,
                new Credentials(
                        row.readOptional("disabled", FieldParsers.BOOLEAN).orElse(false),
                        row.readOptional("passwordHash", PASSWORD_HASH).orElse(null),
                        1),
                row.readOptional("version", FieldParsers.createIntegerParser(1, Integer.MAX_VALUE))
                        .orElse(1L),
                1,
                false,
                ImportState.createInitial(origin));
    }

    private static UserRow buildRow(FieldReader row, Account account, Map<String, String> errorsByField) {
        String password =
                row.readOptional("password", PasswordPolicy.NEW_PASSWORD).orElse(null);
        row.throwIfInvalid();
        if (password != null) {
            PasswordPolicy.rejectIfMatchesIdentifier("password", password, account.listIdentifiers());
        }
        // Null clears a profile field or an address. For the other fields it means absent.
        Set<String> nonNullableFields = Set.of("username", "externalId", "createdAt", "disabled");
        Set<String> providedFields = Stream.concat(
                        AccountAttributes.FIELD_GETTERS.keySet().stream(), ACCOUNT_FIELDS.stream())
                .filter(field -> nonNullableFields.contains(field)
                        ? row.readOptional(field, value -> value).isPresent()
                        : row.hasField(field))
                .filter(field -> !errorsByField.containsKey(field))
                .collect(toSet());
        Identifier matchKey = account.importState().origin() == Origin.EXPORT
                ? null
                : selectMatchKey(row, account, password, errorsByField.get("username"));
        List<String> notes = errorsByField.entrySet().stream()
                .map(error -> error.getKey() + " was dropped: it " + error.getValue() + "."
                        + (error.getKey().equals("username") ? " The account has a generated username." : ""))
                .toList();
        return new UserRow(account, providedFields, matchKey, password, notes);
    }

    private static Identifier selectMatchKey(
            FieldReader row, Account account, @Nullable String password, @Nullable String usernameError) {
        if (account.externalId() != null) {
            return Kind.EXTERNAL_ID.of(account.externalId());
        }
        Optional<JsonNode> username = row.readOptional("username", value -> value);
        if (username.isPresent() && usernameError == null) {
            return account.attributes().username().toIdentifier();
        }
        Optional<Identifier> address = Kind.CONTACT_KINDS.stream()
                .flatMap(kind -> account.findAddress(kind).stream())
                .findFirst();
        if (address.isPresent()) {
            return address.get();
        }
        if (username.isEmpty()) {
            throw ApiException.createValidationError(
                    "username", "is required when there is no externalId, email or phone");
        }
        if (!username.get().isString()
                || (password == null && account.credentials().passwordHash() == null)) {
            throw ApiException.createValidationError("username", requireNonNull(usernameError));
        }
        // The quotes make the value differ from every valid username, so only an import record can match it.
        return Kind.USERNAME.of(username.get().toString());
    }
}
