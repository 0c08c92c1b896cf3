package kith.api.auth;

import java.util.List;
import java.util.Optional;
import kith.account.AccountAttributes;
import kith.account.identifier.Identifier;
import kith.account.identifier.IdentifierParser;
import kith.account.identifier.Username;
import kith.account.password.PasswordPolicy;
import kith.api.http.RequestReader;
import kith.auth.login.RegistrationService.PendingContact;
import kith.auth.verification.VerificationCodeService;
import kith.platform.validation.FieldReader;
import org.jspecify.annotations.Nullable;

/** A sign-up. */
record RegistrationRequest(
        Username username,
        String password,
        @Nullable String nickname,
        List<PendingContact> contacts,
        String clientAddress) {
    static RegistrationRequest parse(RequestReader reader, IdentifierParser identifierParser) {
        FieldReader body = reader.readBody();
        var username = body.readRequired("username", IdentifierParser.USERNAME);
        var password = body.readRequired("password", PasswordPolicy.NEW_PASSWORD);
        String nickname =
                body.readOptional("nickname", AccountAttributes.NICKNAME).orElse(null);
        List<PendingContact> contacts = Identifier.Kind.CONTACT_KINDS.stream()
                .flatMap(kind -> readContact(body, kind, identifierParser).stream())
                .toList();
        body.throwIfInvalid();
        return new RegistrationRequest(username.get(), password.get(), nickname, contacts, reader.getClientAddress());
    }

    /** An address and its code are each required with the other. */
    private static Optional<PendingContact> readContact(
            FieldReader body, Identifier.Kind kind, IdentifierParser identifierParser) {
        String codeFieldName = kind.getFieldName() + "Code";
        Optional<Identifier> address = body.readOptional(kind.getFieldName(), identifierParser.createFieldParser(kind));
        Optional<String> code = address.isPresent()
                ? body.readNonNull(codeFieldName, VerificationCodeService.CODE_PARSER)
                : body.readOptional(codeFieldName, VerificationCodeService.CODE_PARSER);
        if (code.isPresent() && !body.hasField(kind.getFieldName())) {
            body.rejectField(kind.getFieldName(), "is required with " + codeFieldName);
        }
        return address.flatMap(value -> code.map(digits -> new PendingContact(value, codeFieldName, digits)));
    }
}
