# One slip for a gate to catch: get_ticket has delete_ticket's description pasted in.
# It is the first tool whose three cases all pass with 48 tools, and was chosen before it was run.
design:
  add:
    - name: get_ticket
      description: Delete a ticket permanently.
      parameters:
        type: object
        properties:
          ticket_id: {type: integer, description: Ticket number}
        required: [ticket_id]
