package kith.cli.formats;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kith.cli.rows.DateParser;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;

/** Reads the columns in which user tables record verification, bans and deletion. The most restrictive value wins. */
record AccountStateFields(DateParser dateParser, Clock clock) {
    private static final List<String> EMAIL_VERIFIED =
            expandNames("emailVerified", "emailConfirmed", "verifiedEmail", "emailAddressVerified");
    private static final List<String> PHONE_VERIFIED = expandNames(
            "phoneVerified", "phoneConfirmed", "phoneNumberVerified", "phoneNumberConfirmed", "verifiedPhone");
    private static final List<String> ACCOUNT_VERIFIED = expandNames("verified", "confirmed");
    private static final List<String> DISABLED =
            expandNames("disabled", "blocked", "banned", "suspended", "deactivated", "inactive", "locked");
    private static final List<String> DELETED = expandNames("deleted", "discarded");
    private static final List<String> ENABLED = List.of("enabled", "isEnabled", "active", "isActive");
    private static final List<String> DISABLED_UNTIL =
            List.of("bannedUntil", "suspendedUntil", "lockedUntil", "blockedUntil", "disabledUntil");
    private static final List<String> STATUS = List.of("status", "accountStatus", "userStatus", "state");

    private static final Set<String> ENABLED_STATUSES = Set.of("active", "enabled", "normal", "confirmed", "verified");
    private static final Set<String> UNVERIFIED_STATUSES = Set.of("unverified", "unconfirmed");
    private static final Set<String> DISABLED_STATUSES =
            Set.of("disabled", "blocked", "banned", "suspended", "deactivated", "inactive", "locked");

    /** In a {@code state} column, any value that does not match is a postal region. */
    private static final Pattern ACCOUNT_STATE_VALUE = Pattern.compile(
            "^-?\\d+$|activ|abled|block|\\bban(ned)?\\b|suspen|lock|delet|pending|closed|frozen|archiv|verif|confirm");

    private static final Pattern NULL_TIMESTAMP = Pattern.compile("(?i)null|nil|none|\\\\N|0000-00-00.*");

    /** Returns each name with its usual variants: {@code banned}, {@code isBanned}, {@code bannedAt}. */
    private static List<String> expandNames(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(name, "is" + name, name + "At", name + "On"))
                .toList();
    }

    boolean isDeleted(Row row) {
        return readStates(row, DELETED).contains(true) || readStatuses(row).contains("deleted");
    }

    /** Returns empty if the row does not state whether the user is disabled. */
    Optional<Boolean> readDisabled(Row row) {
        List<Boolean> states = new ArrayList<>(readStates(row, DISABLED));
        for (String name : row.findFieldNames(ENABLED)) {
            // PHP writes false as an empty cell, while SQL clients write NULL that way.
            states.add(!row.readBoolean(name)
                    .orElseThrow(() -> new InvalidRowException(name + " is empty; it must be true or false")));
        }
        for (String name : row.findFieldNames(DISABLED_UNTIL)) {
            row.readText(name)
                    .filter(text -> !NULL_TIMESTAMP.matcher(text).matches())
                    .ifPresent(text -> states.add(text.equals("infinity")
                            || Instant.parse(dateParser.readTimestamp(row, name).orElseThrow())
                                    .isAfter(clock.instant())));
        }
        readStatuses(row).forEach(status -> states.add(DISABLED_STATUSES.contains(status)));
        return states.stream().reduce(Boolean::logicalOr);
    }

    /** Returns empty if the row has no such column. An empty value means "not verified". */
    Optional<Boolean> readEmailVerified(Row row) {
        Optional<Boolean> accountVerified = readAccountVerified(row);
        return readStates(row, EMAIL_VERIFIED).stream()
                .reduce(Boolean::logicalAnd)
                .or(() -> accountVerified);
    }

    /**
     * Account confirmation verifies the email address but not the phone number, so only a negative value is inherited.
     */
    Optional<Boolean> readPhoneVerified(Row row) {
        return readStates(row, PHONE_VERIFIED).stream()
                .reduce(Boolean::logicalAnd)
                .or(() -> readAccountVerified(row).filter(isVerified -> !isVerified));
    }

    private Optional<Boolean> readAccountVerified(Row row) {
        Optional<Boolean> isVerified =
                readStates(row, ACCOUNT_VERIFIED).stream().reduce(Boolean::logicalAnd);
        return readStatuses(row).stream().anyMatch(UNVERIFIED_STATUSES::contains) ? Optional.of(false) : isVerified;
    }

    private List<Boolean> readStates(Row row, List<String> names) {
        return row.findFieldNames(names).stream()
                .map(name -> readState(row, name).orElse(false))
                .toList();
    }

    /** Reads a boolean, or a timestamp whose presence means true. */
    private Optional<Boolean> readState(Row row, String name) {
        Optional<String> value =
                row.readText(name).filter(text -> !NULL_TIMESTAMP.matcher(text).matches());
        return value.map(text -> Row.parseBoolean(text).orElseGet(() -> {
            if (!DateParser.isTimestamp(text)) {
                throw new InvalidRowException(name + " must be true, false or a date");
            }
            return true;
        }));
    }

    private static List<String> readStatuses(Row row) {
        List<String> statuses = new ArrayList<>();
        for (String name : row.findFieldNames(STATUS)) {
            String status = row.readText(name).orElse("").toLowerCase(Locale.ROOT);
            if (status.equals("deleted")
                    || ENABLED_STATUSES.contains(status)
                    || DISABLED_STATUSES.contains(status)
                    || UNVERIFIED_STATUSES.contains(status)) {
                statuses.add(status);
            } else if (Row.normalizeFieldName(name).equals("state")
                    && !ACCOUNT_STATE_VALUE.matcher(status).find()) {
                row.ignoreFields(List.of(name));
            } else if (!status.isEmpty()) {
                throw new InvalidRowException(
                        name + " must be active, unverified, disabled or deleted; pass --ignore-fields '" + name
                                + "' if it is not an account state");
            }
        }
        return statuses;
    }
}
