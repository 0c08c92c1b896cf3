package kith.account;

import java.util.List;
import kith.account.identifier.Identifier;
import kith.account.identifier.Identifier.Kind;
import kith.platform.crypto.Digests;
import kith.platform.id.UserId;
import org.jspecify.annotations.Nullable;

/**
 * Maps the digest of an import row's identifier to the account created for the row. Unlike a lookup item it outlives a
 * rename and a deletion, so a later import neither duplicates nor recreates the account.
 *
 * @param addressDigest distinguishes rows that have the same username; null if the record was written by a deletion
 */
record ImportRecord(
        String identifierDigest, UserId userId, @Nullable String addressDigest) {
    static ImportRecord of(Identifier identifier, UserId userId, @Nullable String addressDigest) {
        return new ImportRecord(computeDigest(identifier), userId, addressDigest);
    }

    static String computeDigest(Identifier identifier) {
        return Digests.computeSha256Hex(identifier.kind().getFieldName() + ":" + identifier.value());
    }

    /** Returns the records that prevent an import from recreating {@code account} after its deletion. */
    static List<ImportRecord> createDeletionRecords(Account account) {
        String externalId = account.externalId();
        List<Identifier> identifiers = switch (account.importState().origin()) {
            case REQUEST -> List.of();
            // Without an externalId, the import has already written the record.
            case IMPORT -> externalId == null ? List.of() : List.of(Kind.EXTERNAL_ID.of(externalId));
            case EXPORT, UNKNOWN ->
                externalId == null ? account.listIdentifiers() : List.of(Kind.EXTERNAL_ID.of(externalId));
        };
        return identifiers.stream()
                .map(identifier -> of(identifier, account.id(), null))
                .toList();
    }
}
