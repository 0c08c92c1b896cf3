package kith.cli.formats;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kith.cli.api.Json;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;
import tools.jackson.databind.node.ObjectNode;

/** Builds one import row. Absent values are omitted. */
final class ImportRowBuilder {
    private static final Pattern EMAIL_ADDRESS = Pattern.compile("[^@\\s]++@[^@\\s.]++\\.[^@\\s]++");
    private static final Pattern PHONE_NUMBER = Pattern.compile("\\+\\d+");

    private final ObjectNode fields = Json.createObject();
    private final Row sourceRow;

    /** @param sourceRow receives a note for each dropped value */
    ImportRowBuilder(Row sourceRow) {
        this.sourceRow = sourceRow;
    }

    static Optional<String> readFullName(Row row) {
        return Stream.of(row.readProfileText("firstName", "givenName"), row.readProfileText("lastName", "familyName"))
                .flatMap(Optional::stream)
                .reduce((firstName, lastName) -> firstName + " " + lastName);
    }

    ImportRowBuilder setOptionalField(String fieldName, Optional<?> value) {
        value.ifPresent(fieldValue -> fields.set(fieldName, Json.MAPPER.valueToTree(fieldValue)));
        return this;
    }

    ImportRowBuilder setRequiredField(String fieldName, Optional<?> value) {
        if (value.isEmpty()) {
            throw new InvalidRowException(fieldName + " is missing");
        }
        return setOptionalField(fieldName, value);
    }

    /** Sets {@code email} or {@code phone}. The verified flag is set only if {@code address} is present. */
    ImportRowBuilder setContactAddress(String fieldName, Optional<String> address, boolean isVerified) {
        return setOptionalField(fieldName, address)
                .setOptionalField(fieldName + "Verified", address.map(_ -> isVerified));
    }

    /** Many systems store the email address as the username, which Kith does not allow. */
    ImportRowBuilder setUsernameAndEmail(Optional<String> username, Optional<String> email, boolean isEmailVerified) {
        Optional<String> emailUsername = username.filter(EMAIL_ADDRESS.asMatchPredicate());
        if (emailUsername.isPresent()) {
            sourceRow.addNote("username is an email address, so a username is generated");
        }
        return setOptionalField("username", username.filter(_ -> emailUsername.isEmpty()))
                .setContactAddress("email", email.or(() -> emailUsername), isEmailVerified);
    }

    /** A nickname is public, and some systems fill a missing name with the private email address or phone. */
    ImportRowBuilder setNickname(Optional<String> nickname) {
        if (nickname.filter(EMAIL_ADDRESS.asMatchPredicate().or(PHONE_NUMBER.asMatchPredicate()))
                .isPresent()) {
            sourceRow.addFileNote("display names that are an email address or a phone number are dropped");
            return this;
        }
        return setOptionalField("nickname", nickname);
    }

    Optional<ObjectNode> buildRow() {
        return Optional.of(fields);
    }
}
