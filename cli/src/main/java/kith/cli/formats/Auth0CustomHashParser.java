package kith.cli.formats;

import java.util.Optional;
import java.util.Set;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;
import tools.jackson.databind.JsonNode;

/** Reads {@code custom_password_hash} of an Auth0 bulk import file. */
final class Auth0CustomHashParser {
    /** Auth0 requires a self-describing string for these algorithms. */
    private static final Set<String> SUPPORTED_ALGORITHMS = Set.of("bcrypt", "argon2", "pbkdf2");

    private Auth0CustomHashParser() {}

    static Optional<String> readCustomHash(Row row) {
        return row.readObject("custom_password_hash").map(Auth0CustomHashParser::extractHash);
    }

    private static String extractHash(JsonNode customHash) {
        String algorithm = customHash.path("algorithm").asString("");
        if (!SUPPORTED_ALGORITHMS.contains(algorithm)) {
            throw new InvalidRowException("custom_password_hash.algorithm '" + algorithm + "' is not supported");
        }
        // Either setting changes the hash input, so the imported hash would never match.
        if (customHash.hasNonNull("salt")) {
            throw new InvalidRowException("custom_password_hash.salt is not supported");
        }
        JsonNode encoding = customHash.at("/password/encoding");
        if (encoding.isContainer() || !encoding.asString("utf8").matches("utf8|ascii")) {
            throw new InvalidRowException("custom_password_hash.password.encoding must be utf8");
        }
        String hash = customHash.at("/hash/value").asString("").strip();
        if (hash.isEmpty()) {
            throw new InvalidRowException("custom_password_hash.hash.value is missing");
        }
        // Auth0 accepts OpenSSL's digest aliases.
        return hash.replaceFirst(
                "^\\$pbkdf2-(?:RSA-SHA|sha)(1|256|512)(?:WithRSAEncryption)?\\$", "\\$pbkdf2-sha$1\\$");
    }
}
