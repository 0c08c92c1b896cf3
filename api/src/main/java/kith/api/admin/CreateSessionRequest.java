package kith.api.admin;

import kith.api.http.RequestReader;
import kith.auth.session.SessionService;
import kith.platform.id.UserId;
import org.jspecify.annotations.Nullable;

/** A session that an operator creates for a user. */
record CreateSessionRequest(UserId userId, @Nullable String device) {
    static CreateSessionRequest parse(RequestReader reader) {
        String device = reader.readOptionalBody()
                .readOptional("device", SessionService.DEVICE_NAME)
                .orElse(null);
        return new CreateSessionRequest(reader.parseUserId(), device);
    }
}
