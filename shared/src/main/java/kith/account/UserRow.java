package kith.account;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.account.identifier.Username;
import kith.account.password.PasswordHasher;
import kith.platform.crypto.Digests;
import kith.platform.dynamodb.TransactionWrite;
import kith.platform.id.UserId;
import org.jspecify.annotations.Nullable;

/**
 * A parsed row of a user import.
 *
 * @param account has a generated id and username unless the row provides them
 * @param providedFields names of the fields that the row contains, excluding those dropped as invalid
 * @param matchKey identifies the row in a later import; null if the row has an id
 * @param password in plain text
 * @param notes one for each dropped field
 */
public record UserRow(
        Account account,
        Set<String> providedFields,
        @Nullable Identifier matchKey,
        @Nullable String password,
        List<String> notes) {

    boolean hasId() {
        return matchKey == null;
    }

    /** Whether the user can change the identifier in {@code matchKey}. */
    boolean hasMutableMatchKey() {
        return matchKey != null && matchKey.kind() != Kind.EXTERNAL_ID;
    }

    /** Truncated to 32 bits, because it outlives the account and is only compared between rows with one username. */
    String computeAddressDigest() {
        List<String> addresses = Kind.CONTACT_KINDS.stream()
                .map(kind -> account.findAddress(kind).map(Identifier::value).orElse(""))
                .toList();
        return Digests.computeSha256Hex(String.join(" ", addresses)).substring(0, 8);
    }

    /** Whether the row's {@code passwordHash} is the hash that {@code stored} has, or had before a rehash. */
    boolean hasHashOf(Account stored) {
        String hash = account.credentials().passwordHash();
        return hash != null
                && (hash.equals(stored.credentials().passwordHash())
                        || stored.importState().isImportedHash(hash));
    }

    TransactionWrite buildRecordWrite(UserId userId) {
        return ImportRecordRepository.buildPutWrite(
                ImportRecord.of(requireNonNull(matchKey), userId, computeAddressDigest()));
    }

    Identifier getUnfoldedUsername() {
        return account.attributes().username().withUnfoldedKey().toIdentifier();
    }

    UserRow withUnfoldedUsername() {
        Username username = account.attributes().username();
        Account unfolded = account.withAttributes(account.attributes().withUsername(username.withUnfoldedKey()))
                .withImportState(account.importState());
        return new UserRow(
                unfolded,
                providedFields,
                username.toIdentifier().equals(matchKey) ? getUnfoldedUsername() : matchKey,
                password,
                notes);
    }

    /** Returns {@code account} with the hash of {@code password}, if the row has one. */
    Account buildAccount() {
        return password == null
                ? account
                : account.withCredentials(
                                account.credentials().withRehashedPassword(PasswordHasher.hashPassword(password)))
                        .withImportState(account.importState());
    }

    @Override
    public String toString() {
        return "UserRow[" + account.id() + "]";
    }
}
