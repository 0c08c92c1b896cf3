package kith.cli.users;

import java.util.ArrayList;
import java.util.List;
import kith.cli.api.AdminApiClient;
import kith.cli.api.ApiErrorException;
import kith.cli.api.Json;
import kith.cli.terminal.CommandException;
import kith.cli.terminal.ExitCode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** The command-line parameter and options that identify one user. */
final class UserSelector {
    private record LookupKey(String field, String value) {}

    @Parameters(
            arity = "0..1",
            paramLabel = "USER",
            description =
                    "An email address if it contains @, a username if it contains a letter, otherwise a phone number.")
    @Nullable
    String identifier;

    @Option(names = "--id", paramLabel = "ID", description = "The Kith user id.")
    @Nullable
    String id;

    @Option(names = "--username", paramLabel = "NAME", description = "The username.")
    @Nullable
    String username;

    @Option(names = "--email", paramLabel = "ADDRESS", description = "The email address.")
    @Nullable
    String email;

    @Option(names = "--phone", paramLabel = "NUMBER", description = "The phone number.")
    @Nullable
    String phone;

    @Option(names = "--external-id", paramLabel = "ID", description = "The id that the user was imported with.")
    @Nullable
    String externalId;

    ObjectNode fetchAccount(AdminApiClient adminClient) {
        LookupKey key = resolveLookupKey();
        try {
            return key.field.equals("id")
                    ? adminClient.sendGet("users/" + AdminApiClient.encodeUrlComponent(key.value), "id")
                    : adminClient.sendPost("users/lookup", Json.createObject().put(key.field, key.value), "id");
        } catch (ApiErrorException apiError) {
            String hint =
                    identifier == null || identifier.contains("@") ? "" : "; for an id, use --id or --external-id";
            throw switch (apiError.getStatus()) {
                case 404 ->
                    new CommandException(
                            ExitCode.INCOMPLETE, "no user has the " + key.field + " '" + key.value + "'" + hint);
                case 422 -> CommandException.createInputError(apiError.getMessage() + hint);
                default -> apiError;
            };
        }
    }

    private LookupKey resolveLookupKey() {
        var keys = new ArrayList<LookupKey>();
        addKeyIfPresent(keys, "id", id);
        addKeyIfPresent(keys, "username", username);
        addKeyIfPresent(keys, "email", email);
        addKeyIfPresent(keys, "phone", phone);
        addKeyIfPresent(keys, "externalId", externalId);
        if (identifier != null) {
            boolean containsLetter = identifier.codePoints().anyMatch(Character::isLetter);
            addKeyIfPresent(
                    keys, identifier.contains("@") ? "email" : containsLetter ? "username" : "phone", identifier);
        }
        if (keys.size() != 1 || keys.getFirst().value.isBlank()) {
            throw CommandException.createInputError(
                    "specify exactly one of USER, --id, --username, --email, --phone and --external-id");
        }
        return keys.getFirst();
    }

    private static void addKeyIfPresent(List<LookupKey> keys, String field, @Nullable String value) {
        if (value != null) {
            keys.add(new LookupKey(field, value));
        }
    }
}
