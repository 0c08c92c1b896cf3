package kith.api.graph;

import kith.api.http.RequestReader;
import kith.platform.id.UserId;
import kith.platform.validation.FieldParsers;

/** A search for a friendship path of at most {@code maxDegree} edges. */
record SeparationRequest(UserId userId, int maxDegree) {
    static SeparationRequest parse(RequestReader reader) {
        UserId userId = reader.parseUserId();
        int maxDegree = reader.readQuery()
                .readOptional("max", FieldParsers.createIntegerStringParser(1, 6))
                .orElse(3);
        return new SeparationRequest(userId, maxDegree);
    }
}
