package kube

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// These are the parts that we use of two types in openshift/cluster-autoscaler-operator, which openshift/api lacks.

const autoscalingGroup = "autoscaling.openshift.io"

// ClusterAutoscaler has the operator run the autoscaler.
type ClusterAutoscaler struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		MaxNodeProvisionTime string `json:"maxNodeProvisionTime"`
		ScaleDown            struct {
			Enabled bool `json:"enabled"`
		} `json:"scaleDown"`
	} `json:"spec"`
}

// MachineAutoscaler bounds one MachineSet.
type MachineAutoscaler struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		// MinReplicas is required even if it is zero.
		MinReplicas    *int `json:"minReplicas"`
		MaxReplicas    int  `json:"maxReplicas"`
		ScaleTargetRef struct {
			metav1.TypeMeta
			Name string `json:"name"`
		} `json:"scaleTargetRef"`
	} `json:"spec"`
}
