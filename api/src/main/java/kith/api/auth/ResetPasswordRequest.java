package kith.api.auth;

import kith.account.identifier.Identifier;
import kith.account.identifier.IdentifierParser;
import kith.account.password.PasswordPolicy;
import kith.api.http.RequestReader;
import kith.auth.verification.VerificationCodeService;
import kith.platform.validation.FieldReader;

/** A password reset with the code that was sent to {@code address}. */
record ResetPasswordRequest(Identifier address, String code, String newPassword, String clientAddress) {
    static ResetPasswordRequest parse(RequestReader reader, IdentifierParser identifierParser) {
        FieldReader body = reader.readBody();
        var address = body.readRequired("to", identifierParser.createAddressParser());
        var code = body.readRequired("code", VerificationCodeService.CODE_PARSER);
        var newPassword = body.readRequired("newPassword", PasswordPolicy.NEW_PASSWORD);
        body.throwIfInvalid();
        return new ResetPasswordRequest(address.get(), code.get(), newPassword.get(), reader.getClientAddress());
    }
}
