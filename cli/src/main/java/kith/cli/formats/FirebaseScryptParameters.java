package kith.cli.formats;

import java.util.Base64;
import kith.cli.terminal.CommandException;
import picocli.CommandLine.Option;

/** A Firebase project's scrypt parameters, which its user export omits. */
final class FirebaseScryptParameters {
    @Option(
            names = "--firebase-signer-key",
            paramLabel = "KEY",
            required = true,
            interactive = true,
            arity = "0..1",
            description = "base64_signer_key. Omit the value to be prompted for it.")
    String signerKey = "";

    @Option(
            names = "--firebase-salt-separator",
            paramLabel = "TEXT",
            required = true,
            description = "base64_salt_separator.")
    String saltSeparator = "";

    @Option(names = "--firebase-rounds", paramLabel = "N", required = true, description = "rounds.")
    int rounds;

    @Option(names = "--firebase-mem-cost", paramLabel = "N", required = true, description = "mem_cost.")
    int memoryCost;

    String formatPasswordHash(String salt, String hash) {
        return encodePasswordHash(
                String.valueOf(memoryCost),
                String.valueOf(rounds),
                salt,
                hash,
                validateBase64Option("--firebase-salt-separator", saltSeparator),
                validateBase64Option("--firebase-signer-key", signerKey));
    }

    static String encodePasswordHash(
            String memoryCost, String rounds, String salt, String hash, String saltSeparator, String signerKey) {
        return "$firebase-scrypt$ln=" + memoryCost + ",r=" + rounds + "$"
                + toStandardBase64(String.join("$", salt, hash, saltSeparator, signerKey));
    }

    private static String validateBase64Option(String optionName, String value) {
        try {
            return Base64.getEncoder().encodeToString(Base64.getDecoder().decode(toStandardBase64(value.strip())));
        } catch (IllegalArgumentException _) {
            throw CommandException.createInputError(
                    optionName + " is not valid base64; copy it again from the Firebase console");
        }
    }

    /** Google's APIs use the URL-safe base64 alphabet. */
    private static String toStandardBase64(String base64) {
        return base64.replace('-', '+').replace('_', '/');
    }
}
