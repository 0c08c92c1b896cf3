package kith.platform.dynamodb;

/** An enum whose constants are stored under explicit names, so that renaming a constant does not change stored data. */
public interface StoredEnum {
    String getStoredName();
}
