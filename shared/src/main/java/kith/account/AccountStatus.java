package kith.account;

import kith.platform.dynamodb.StoredEnum;

/** The state of an item of the Users table. */
enum AccountStatus implements StoredEnum {
    ACTIVE("active"),
    DISABLED("disabled"),
    /** The item is a tombstone, which prevents reuse of the id. */
    DELETED("deleted");

    private final String storedName;

    AccountStatus(String storedName) {
        this.storedName = storedName;
    }

    @Override
    public String getStoredName() {
        return storedName;
    }
}
