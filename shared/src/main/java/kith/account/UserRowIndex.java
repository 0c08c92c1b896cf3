package kith.account;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kith.account.identifier.Identifier;
import kith.account.identifier.Username;
import kith.platform.error.ApiException;
import kith.platform.id.UserId;

/** Resolves the rows of one import batch to stored accounts, or to the accounts of earlier rows. */
final class UserRowIndex {
    private final Map<Identifier, UserId> owners;
    private final Map<Identifier, ImportRecord> records;
    private final Map<UserId, Account> accountsById;

    UserRowIndex(ImportRecordRepository importRecordRepository, AccountRepository accounts, List<UserRow> rows) {
        owners = new HashMap<>(accounts.findOwnerIds(rows.stream()
                .flatMap(row -> row.account().listIdentifiers().stream())
                .toList()));
        // An export restores its keys exactly. Any other row also matches a name that is stored under an unfolded key.
        Map<Identifier, Identifier> keysByUnfoldedKey = new HashMap<>();
        rows.stream()
                .filter(row -> !row.hasId())
                .map(row -> row.account().attributes().username())
                .filter(username -> !username.equals(username.withUnfoldedKey()))
                .forEach(username ->
                        keysByUnfoldedKey.put(username.withUnfoldedKey().toIdentifier(), username.toIdentifier()));
        accounts.findOwnersOfVariants(keysByUnfoldedKey.keySet())
                .forEach((unfolded, owner) -> owners.put(keysByUnfoldedKey.get(unfolded), owner));
        records = new HashMap<>(importRecordRepository.findRecords(
                rows.stream().flatMap(UserRowIndex::streamRecordKeys).toList()));
        accountsById = new HashMap<>(accounts.findAccounts(Stream.of(
                        owners.values().stream(),
                        records.values().stream().map(ImportRecord::userId),
                        rows.stream()
                                .filter(UserRow::hasId)
                                .map(row -> row.account().id()))
                .flatMap(ids -> ids)
                .toList()));
    }

    Map<Identifier, UserId> getOwners() {
        return owners;
    }

    Collection<Account> getAccounts() {
        return accountsById.values();
    }

    /** Throws if {@code row} has the username of an account that belongs to a different person. */
    Optional<Account> findAccount(UserRow row) {
        Identifier matchKey = row.matchKey();
        if (matchKey == null) {
            return Optional.ofNullable(accountsById.get(row.account().id()));
        }
        // The record takes precedence: the current owner may have acquired the identifier after a rename or deletion.
        Optional<ImportRecord> record = findRecord(row).filter(_ -> row.hasMutableMatchKey());
        Optional<Account> stored = record.map(ImportRecord::userId)
                .or(() -> Optional.ofNullable(owners.get(matchKey)))
                .map(accountsById::get);
        if (stored.isPresent() && isDifferentUser(row, stored.get(), record)) {
            throw matchKey.createConflictException();
        }
        return stored;
    }

    /** Finds the account that an earlier import created for {@code row} when the row had no valid username. */
    Optional<Account> findUnnamedAccount(UserRow row) {
        if (!row.hasMutableMatchKey() || findRecord(row).isPresent()) {
            return Optional.empty();
        }
        Optional<Identifier> address = row.account().findFirstAddress();
        return address.map(records::get)
                .map(record -> accountsById.get(record.userId()))
                .or(() -> address.map(owners::get)
                        .map(accountsById::get)
                        .filter(account -> account.externalId() == null
                                && account.attributes()
                                        .username()
                                        .equals(Username.generateDefaultUsername(account.id()))));
    }

    /** Whether the account of {@code row} was deleted, given that {@link #findAccount} returned empty. */
    boolean isDeleted(UserRow row) {
        return streamRecordKeys(row)
                .flatMap(key -> Stream.ofNullable(records.get(key)))
                .anyMatch(record -> !accountsById.containsKey(record.userId()));
    }

    private static Stream<Identifier> streamRecordKeys(UserRow row) {
        Identifier matchKey = row.matchKey();
        return matchKey == null
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(
                                matchKey,
                                matchKey.kind() == Identifier.Kind.USERNAME ? row.getUnfoldedUsername() : matchKey),
                        row.account().findFirstAddress().stream());
    }

    /** Registers the new account of {@code row}, or throws if another account has one of its identifiers. */
    void addAccount(UserRow row) {
        Account account = row.account();
        if (!row.hasId() && accountsById.containsKey(account.id())) {
            throw ApiException.createUnavailableError("User id generation", null);
        }
        for (Identifier identifier : account.listIdentifiers()) {
            if (owners.containsKey(identifier)) {
                throw identifier.createConflictException();
            }
        }
        account.listIdentifiers().forEach(identifier -> owners.put(identifier, account.id()));
        accountsById.put(account.id(), account);
        Identifier matchKey = row.matchKey();
        if (matchKey != null && row.hasMutableMatchKey()) {
            records.put(matchKey, ImportRecord.of(matchKey, account.id(), row.computeAddressDigest()));
        }
    }

    private Optional<ImportRecord> findRecord(UserRow row) {
        return Optional.ofNullable(row.matchKey()).map(records::get);
    }

    /** Two people can have one username in different files. A shared address or salted hash identifies the same one. */
    private static boolean isDifferentUser(UserRow row, Account stored, Optional<ImportRecord> record) {
        Identifier matchKey = row.matchKey();
        return matchKey != null
                && matchKey.kind() == Identifier.Kind.USERNAME
                && !row.account().contacts().isEmpty()
                && row.account().contacts().values().stream()
                        .noneMatch(contact -> stored.listIdentifiers().contains(contact.address()))
                && !record.map(ImportRecord::addressDigest).equals(Optional.of(row.computeAddressDigest()))
                && !row.hasHashOf(stored);
    }
}
