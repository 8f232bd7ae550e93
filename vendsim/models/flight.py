from vendsim.models.endpoint import GRACE_SECONDS as GRACE_SECONDS
