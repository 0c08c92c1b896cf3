package kith.account;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.account.identifier.IdentifierParser;
import kith.platform.error.ErrorCode;
import kith.platform.id.UserId;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.FieldReader;

/** Resolves the user references in import rows: by Kith id, otherwise by externalId, otherwise by username. */
public final class UserReferenceResolver {
    /** A Kith id if {@code isId}, otherwise an externalId or username. */
    public record UserReference(String text, boolean isId) {
        /**
         * Reads {@code fieldName + "Id"}, which an export writes, if it is present; otherwise reads {@code fieldName}.
         */
        public static Supplier<UserReference> readReference(FieldReader row, String fieldName) {
            return row.hasField(fieldName + "Id")
                    ? row.readRequired(
                            fieldName + "Id",
                            FieldParsers.USER_ID.andThen(id -> new UserReference(id.toString(), true)))
                    : row.readRequired(
                            fieldName,
                            FieldParsers.createSingleLineParser(1, 255).andThen(text -> {
                                FieldParsers.requireValid(!text.isBlank(), "must not be blank");
                                return new UserReference(
                                        CharMatcher.whitespace().trimFrom(text), false);
                            }));
        }

        public UserId getResolvedId(Map<UserReference, UserId> resolvedIds) {
            return Optional.ofNullable(resolvedIds.get(this))
                    .orElseThrow(() -> ErrorCode.NOT_FOUND.createException(
                            "No user has the " + (isId ? "id " : "externalId or username ") + text + "."));
        }
    }

    private final AccountRepository accountRepository;
    private final IdentifierParser identifierParser;

    public UserReferenceResolver(AccountRepository accountRepository, IdentifierParser identifierParser) {
        this.accountRepository = accountRepository;
        this.identifierParser = identifierParser;
    }

    /** The result omits references that match no user. */
    public Map<UserReference, UserId> resolveReferences(Collection<UserReference> references) {
        Map<UserReference, UserId> resolvedIds = new HashMap<>();
        accountRepository
                .findAccounts(references.stream()
                        .filter(UserReference::isId)
                        .map(reference -> UserId.of(reference.text()))
                        .toList())
                .keySet()
                .forEach(id -> resolvedIds.put(new UserReference(id.toString(), true), id));
        for (Kind kind : List.of(Kind.EXTERNAL_ID, Kind.USERNAME)) {
            Map<UserReference, Identifier> identifiersByReference = new HashMap<>();
            references.stream()
                    .filter(reference -> !reference.isId() && !resolvedIds.containsKey(reference))
                    .forEach(reference -> identifierParser
                            .tryParseIdentifier(kind, reference.text())
                            .ifPresent(identifier -> identifiersByReference.put(reference, identifier)));
            Map<Identifier, UserId> ownerIds = accountRepository.findOwnersOfVariants(identifiersByReference.values());
            identifiersByReference.forEach(
                    (reference, identifier) -> resolvedIds.computeIfAbsent(reference, _ -> ownerIds.get(identifier)));
        }
        return resolvedIds;
    }
}
