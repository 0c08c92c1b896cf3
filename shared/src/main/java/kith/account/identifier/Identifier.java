package kith.account.identifier;

import com.google.common.collect.ImmutableList;
import java.util.List;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.StoredEnum;
import kith.platform.dynamodb.Table;
import kith.platform.error.ApiException;
import kith.platform.error.ErrorCode;

/** A normalized value that is unique to one account: a username, email address, phone number or external id. */
public record Identifier(Kind kind, String value) {
    public enum Kind implements StoredEnum {
        USERNAME("USERNAME", "username", Table.USERNAMES, ErrorCode.USERNAME_TAKEN),
        EMAIL("EMAIL", "email", Table.EMAILS, ErrorCode.EMAIL_TAKEN),
        PHONE("PHONE", "phone", Table.PHONES, ErrorCode.PHONE_TAKEN),
        EXTERNAL_ID("EXTERNAL_ID", "externalId", Table.EXTERNAL_IDS, ErrorCode.EXTERNAL_ID_TAKEN);

        /** The kinds that a code can be sent to. */
        public static final ImmutableList<Kind> CONTACT_KINDS = ImmutableList.of(EMAIL, PHONE);

        private final String storedName;
        private final String fieldName;
        private final Table lookupTable;
        private final ErrorCode conflictErrorCode;

        Kind(String storedName, String fieldName, Table lookupTable, ErrorCode conflictErrorCode) {
            this.storedName = storedName;
            this.fieldName = fieldName;
            this.lookupTable = lookupTable;
            this.conflictErrorCode = conflictErrorCode;
        }

        @Override
        public String getStoredName() {
            return storedName;
        }

        /** Returns the name of the API field, which is also part of the stored id of an import record. */
        public String getFieldName() {
            return fieldName;
        }

        public Table getLookupTable() {
            return lookupTable;
        }

        public Identifier of(String normalizedValue) {
            return new Identifier(this, normalizedValue);
        }
    }

    /** Returns the stored values that a lookup of this identifier can match, in order of precedence. */
    public List<Identifier> listVariants() {
        return kind == Kind.USERNAME
                ? TurkishFolding.listVariants(value).stream().map(kind::of).toList()
                : List.of(this);
    }

    /** Returns a value that is equal for all results of {@link #listVariants}. */
    public String getCanonicalValue() {
        return kind == Kind.USERNAME ? TurkishFolding.foldKey(value) : value;
    }

    public Key buildLookupKey() {
        return kind.lookupTable.buildKey(value);
    }

    public ApiException createConflictException() {
        return kind.conflictErrorCode.createException("Another account has this " + kind.fieldName + ".");
    }
}
