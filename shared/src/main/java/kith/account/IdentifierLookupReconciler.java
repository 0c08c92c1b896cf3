package kith.account;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.platform.audit.Discrepancy;
import kith.platform.audit.ReconcileMode;
import kith.platform.cache.DelayedInvalidator;
import kith.platform.dynamodb.Retries;
import kith.platform.id.UserId;
import org.jspecify.annotations.Nullable;

/** Reconciles lookup items with the accounts from which they are derived. */
public final class IdentifierLookupReconciler {
    private final IdentifierLookupRepository lookupRepository;
    private final AccountRepository accountRepository;
    private final DelayedInvalidator delayedInvalidator;

    public IdentifierLookupReconciler(
            IdentifierLookupRepository lookupRepository,
            AccountRepository accountRepository,
            DelayedInvalidator delayedInvalidator) {
        this.lookupRepository = lookupRepository;
        this.accountRepository = accountRepository;
        this.delayedInvalidator = delayedInvalidator;
    }

    /** Checks that every identifier of {@code scannedAccounts} has a lookup item. */
    public List<Discrepancy> reconcileAccounts(List<Account> scannedAccounts, ReconcileMode mode) {
        Map<Identifier, UserId> ownerIds = accountRepository.findOwnerIds(scannedAccounts.stream()
                .flatMap(account -> account.listIdentifiers().stream())
                .toList());
        List<Discrepancy> discrepancies = new ArrayList<>();
        for (Account account : scannedAccounts) {
            account.listIdentifiers().stream()
                    .filter(identifier -> !account.id().equals(ownerIds.get(identifier)))
                    .forEach(identifier ->
                            reconcileIdentifier(identifier, account.id(), mode).ifPresent(discrepancies::add));
        }
        return discrepancies;
    }

    /**
     * Checks that the owner of each of {@code scannedItems} has that identifier. Reserved usernames have no owner and
     * expire by TTL.
     */
    List<Discrepancy> reconcileLookupItems(Kind kind, List<IdentifierLookupItem> scannedItems, ReconcileMode mode) {
        Map<Identifier, UserId> ownerIds = new HashMap<>();
        scannedItems.forEach(lookupItem ->
                lookupItem.getOwnerId().ifPresent(ownerId -> ownerIds.put(kind.of(lookupItem.identifier()), ownerId)));
        Map<UserId, Account> accountsById = accountRepository.findAccounts(ownerIds.values());
        List<Discrepancy> discrepancies = new ArrayList<>();
        ownerIds.forEach((identifier, ownerId) -> {
            if (!hasIdentifier(accountsById.get(ownerId), identifier)) {
                reconcileIdentifier(identifier, ownerId, mode).ifPresent(discrepancies::add);
            }
        });
        return discrepancies;
    }

    /** Rereads the lookup item and the account, and makes the repair conditional on both. */
    private Optional<Discrepancy> reconcileIdentifier(Identifier identifier, UserId userId, ReconcileMode mode) {
        return Retries.retryOnConflict(() -> {
            Optional<IdentifierLookupItem> storedItem = lookupRepository.findItem(identifier);
            Optional<UserId> ownerId = storedItem.flatMap(IdentifierLookupItem::getOwnerId);
            Optional<Account> account = accountRepository.findAccount(userId);
            boolean isItemExpected = hasIdentifier(account.orElse(null), identifier);
            if (isItemExpected == ownerId.equals(Optional.of(userId))) {
                return Optional.empty();
            }
            // If two accounts have the same identifier, an operator must resolve the conflict.
            boolean hasOwnerConflict = isItemExpected
                    && hasIdentifier(
                            ownerId.flatMap(accountRepository::findAccount).orElse(null), identifier);
            if (!hasOwnerConflict) {
                lookupRepository.repairItem(
                        identifier,
                        storedItem.orElse(null),
                        isItemExpected ? userId : null,
                        account.map(AccountConditions::checkRevisionUnchanged).stream()
                                .toList(),
                        mode);
            }
            delayedInvalidator.invalidateKeys(
                    ProfileCache.getCacheKeys(identifier).toList());
            return Optional.of(Discrepancy.of(
                    "lookup",
                    identifier.buildLookupKey(),
                    isItemExpected,
                    storedItem.isPresent(),
                    mode.isRepairEnabled() && !hasOwnerConflict));
        });
    }

    private static boolean hasIdentifier(@Nullable Account account, Identifier identifier) {
        return account != null && account.listIdentifiers().contains(identifier);
    }
}
