AWSTemplateFormatVersion: "2010-09-09"
Description: Kith's search domain. It accepts only signed requests that an IAM policy allows, and can be rebuilt from DynamoDB.

Parameters:
  SubnetIds: {Type: CommaDelimitedList}
  SecurityGroupIds: {Type: CommaDelimitedList}
  InstanceType: {Type: String}

Resources:
  Domain:
    Type: AWS::OpenSearchService::Domain
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      EngineVersion: OpenSearch_3.1
      ClusterConfig: {InstanceType: !Ref InstanceType, InstanceCount: 2, ZoneAwarenessEnabled: true}
      EBSOptions: {EBSEnabled: true, VolumeType: gp3, VolumeSize: 20}
      EncryptionAtRestOptions: {Enabled: true}
      NodeToNodeEncryptionOptions: {Enabled: true}
      DomainEndpointOptions: {EnforceHTTPS: true, TLSSecurityPolicy: Policy-Min-TLS-1-2-2019-07}
      VPCOptions:
        SubnetIds: !Ref SubnetIds
        SecurityGroupIds: !Ref SecurityGroupIds

Outputs:
  Url:
    Value: !Sub https://${Domain.DomainEndpoint}
  Arn:
    Value: !GetAtt Domain.Arn
