AWSTemplateFormatVersion: "2010-09-09"
Description: Kith's cache, on ElastiCache Serverless. It always uses TLS and cluster mode, and contains no durable data.

Parameters:
  SubnetIds: {Type: CommaDelimitedList}
  SecurityGroupIds: {Type: CommaDelimitedList}
  PasswordSecret: {Type: String}

Resources:
  # Names are at most 40 lower-case characters, so they are derived from the first segment of this stack's UUID.
  User:
    Type: AWS::ElastiCache::User
    Properties:
      UserId: !Sub ["kith-${Id}", {Id: !Select [0, !Split ["-", !Select [2, !Split ["/", !Ref AWS::StackId]]]]}]
      UserName: kith
      Engine: valkey
      AccessString: on ~kith* +@all -flushall -flushdb
      AuthenticationMode:
        Type: password
        Passwords: [!Sub "{{resolve:secretsmanager:${PasswordSecret}}}"]

  Users:
    Type: AWS::ElastiCache::UserGroup
    Properties: {UserGroupId: !Ref User, Engine: valkey, UserIds: [!Ref User]}

  Cache:
    Type: AWS::ElastiCache::ServerlessCache
    Properties:
      ServerlessCacheName: !Ref User
      Engine: valkey
      MajorEngineVersion: "8"
      UserGroupId: !Ref Users
      SubnetIds: !Ref SubnetIds
      SecurityGroupIds: !Ref SecurityGroupIds

Outputs:
  Url:
    Value: !Sub rediss://kith@${Cache.Endpoint.Address}:${Cache.Endpoint.Port}
